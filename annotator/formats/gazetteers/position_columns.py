"""The columns in which a table of places has their positions."""

import re
from collections.abc import Iterable

from annotator.errors import AnnotatorError
from annotator.formats.csv_import import Columns, CsvRow, CsvTable, heading_key
from annotator.formats.gazetteers.coordinates import Point, read_point, read_position

_BEFORE = "decimal|dec|geo|geogr|geografische|geographische|gps|repr|wgs84|coord|place|point"
_AFTER = "wgs|84|epsg|4326|dd|dms|deg|degrees|dec|decimal|dezimal|in|grad|coord|coordinate|wkt|n|e"


def _headed(words: str) -> re.Pattern[str]:
    """Headings such as Lat (WGS84), decimalLatitude, reprLat and geogr. Breite."""
    return re.compile(f"(?:{_BEFORE})?(?:{words})(?:{_AFTER})*")


POSITION_COLUMNS: Columns = {
    "lat": ("lat", "latitude", "breite", _headed("lat|latitud(?:e|ine)?|breite(?:ngrad)?|breedtegraad")),
    "lon": (
        *("lon", "lng", "long", "longitude", "länge"),
        _headed("lon|lng|long|longitud(?:e|ine)?|l(?:ä|ae)nge(?:ngrad)?|lengtegraad"),
    ),
    "shape": ("geowkt", "wkt"),
    # These may as well hold pixels, metres or someone's rank.
    "y": (_headed("y"),),
    "x": (_headed("x"),),
    "position": (
        _headed("coord(?:s|inates|inatelocation|onnées)?|koordinaten|lat(?:lon|lng|long)|(?:the)?geom|geometry|geo"),
        _headed("position"),
    ),
}
_STAND_INS = ({"lat": "y", "lon": "x"}, {"shape": "position"})
_LIKE_A_POSITION = re.compile(
    r"^(?:lat|lon|lng)(?![a-fh-z])|[ck]oord|latitud|longitud|easting|northing|(?:rechts|hoch)wert|^[xy]$"
)


def point_in(where: str, table: CsvTable, row: CsvRow) -> Point:
    """Return the position in a row: its latitude and longitude or, failing those, the centre of its shape."""
    point = read_point(where, table.value(row, "lat"), table.value(row, "lon"))
    return read_position(where, shape) if None in point and (shape := table.value(row, "shape")) else point


def with_positions(table: CsvTable) -> tuple[CsvTable, list[str]]:
    """The table with its columns "lat", "lon" and "shape" settled, and why any that look like them are not read."""
    failures = []
    for stand_ins in _STAND_INS:
        trial = {key: table.columns[key] or table.columns[other] for key, other in stand_ins.items()}
        if all(trial.values()) and not _has_positions(table):
            rows = list(table.rows)
            failure = _first_failure(table._replace(columns=trial), rows)
            failures += [failure] if failure else []
            table = table._replace(columns=table.columns | ({} if failure else trial), rows=iter(rows))
    if _has_positions(table):
        return table, []
    alike = [repr(each) for each in table.headings if _LIKE_A_POSITION.search(heading_key(each))]
    if alike and not failures:
        failures = [f"the columns should be 'lat' and 'lon' in degrees, and not just {' and '.join(alike)}"]
    return table._replace(columns=table.columns | {"lat": [], "lon": []}), failures


def _has_positions(table: CsvTable) -> bool:
    return bool(table.columns["shape"] or (table.columns["lat"] and table.columns["lon"]))


def _first_failure(table: CsvTable, rows: Iterable[CsvRow]) -> str:
    headings = " and ".join(repr(table.headings[indexes[0]]) for indexes in table.columns.values())
    try:
        for row in rows:
            point_in(f"under {headings} in line {row.line}", table, row)
    except AnnotatorError as error:
        return str(error).rstrip(".")
    return ""
