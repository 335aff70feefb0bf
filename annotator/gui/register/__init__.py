"""The register, the map, the written dates and the events."""
