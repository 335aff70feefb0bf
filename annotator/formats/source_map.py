"""Where the reading text stands in its source. A map is worked out from the source's bytes, and is never stored."""

from annotator.errors import AnnotatorError
from annotator.formats.layout.flow import map_layouts
from annotator.formats.registry import format_of, imported
from annotator.formats.source import Source
from annotator.formats.source_locations import SourceMap


def source_map(source: Source) -> SourceMap:
    """Return the map from the text that `read` gives for `source` to the lines, pages and boxes of the file.

    Raises `AnnotatorError` if the source cannot be read, or its format has no map.
    """
    known = format_of(source)
    if known.mapper:
        return imported(known.mapper)(source)
    if known.layouts:
        return map_layouts(imported(known.layouts)(source))
    raise AnnotatorError(f"{source.name} is in a format ({known.title}) that does not say where its words stand.")
