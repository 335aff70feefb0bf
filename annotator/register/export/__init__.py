"""The register as an index, as tables, as GeoJSON and as TEI."""
