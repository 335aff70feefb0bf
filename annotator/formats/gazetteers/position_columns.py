"""The columns in which a table of places has their positions."""

import re
from collections.abc import Iterable

from annotator.errors import AnnotatorError
from annotator.formats.csv_import import Columns, CsvRow, CsvTable, heading_key
from annotator.formats.gazetteers.coordinates import Point, read_point, read_position

_BEFORE = "decimal|dec|geo|geogr|geografische|geographische|gps|repr|wgs84|coord|place|point"
_AFTER = "wgs|84|epsg|4326|d|dd|dms|deg|degrees|dec|decimal|dezimal|in|grad|coord|coordinate|wkt|n|e"


def _headed(words: str) -> re.Pattern[str]:
    """Headings such as Lat (WGS84), decimalLatitude, reprLat and geogr. Breite."""
    return re.compile(f"(?:{_BEFORE})?(?:{words})(?:{_AFTER})*")


def _parts(axis: str, words: str, sides: str) -> Columns:
    """The columns that an angle may have beside that of its degrees."""
    return {
        f"{axis} minutes": (re.compile(f"(?:{words})(?:m|min|minute[sn]?)"),),
        f"{axis} seconds": (re.compile(f"(?:{words})(?:s|se[ck]|seconds?|sekunden)"),),
        f"{axis} side": (re.compile(f"(?:{words})?{sides}|(?:{words})(?:dir|direction|hem|hemi|hemisphere|ref)"),),
    }


POSITION_COLUMNS: Columns = {
    "lat": ("lat", "latitude", "breite", _headed("lat|latitud(?:e|ine)?|breite(?:ngrad)?|breedtegraad")),
    "lon": (
        *("lon", "lng", "long", "longitude", "länge"),
        _headed("lon|lng|long|longitud(?:e|ine)?|l(?:ä|ae)nge(?:ngrad)?|lengtegraad"),
    ),
    **_parts("lat", "lat|latitude|breite", "ns"),
    **_parts("lon", "lon|lng|long|longitude|länge", "(?:ew|we)"),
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
    r"^(?:lat|lon|lng)(?![a-fh-z])|^(?:lon|lng|long)lat|[ck]oord|latitud|longitud|easting|northing|(?:rechts|hoch)wert|^[xy]$"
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
        return _with_whole_angles(table), []
    alike = [repr(each) for each in table.headings if _LIKE_A_POSITION.search(heading_key(each))]
    if alike and not failures:
        failures = [f"the columns should be 'lat' and 'lon' in degrees, and not just {' and '.join(alike)}"]
    return table._replace(columns=table.columns | {"lat": [], "lon": []}), failures


def _with_whole_angles(table: CsvTable) -> CsvTable:
    """The table with any minutes, seconds and sides of the earth written into the cells of the degrees."""
    # Beside lat_max, lat_min is the edge of a box.
    has_box = any(heading_key(each).endswith("max") for each in table.headings)
    axes = [
        axis
        for axis in ("lat", "lon")
        if table.columns[axis] and (table.columns[f"{axis} minutes"] or table.columns[f"{axis} side"])
    ]

    def whole(row: CsvRow) -> CsvRow:
        cells = list(row.cells)
        for axis in axes:
            angle = table.value(row, axis)
            minutes, seconds, side = (table.value(row, f"{axis} {part}") for part in ("minutes", "seconds", "side"))
            if minutes and not has_box and angle.lstrip("-").isdecimal():
                angle = f"{angle}°{minutes}'{seconds}"
            cells[table.columns[axis][0]] = f"{angle} {side}" if re.search(r"\d\W*$", angle) else angle
        return row._replace(cells=cells)

    return table._replace(rows=map(whole, table.rows)) if axes else table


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
