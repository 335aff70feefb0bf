"""The parts of a TEI file that stand in other files, which are never opened."""

from annotator.formats.tei.reader.reading_text import NOT_READ, ReadingText
from annotator.formats.tei.syntax import REFERENCE

_NAMED = 3


def missing_parts(reading: ReadingText) -> str:
    """A sentence on those that the reading text lacks, or "". What only the header includes is not missed."""
    outline, external = reading.outline, reading.outline.entities.external
    files = [outline.tags[tag].get("href") for tag in outline.find("include") if reading.positions[tag] != NOT_READ]
    names = (name for slot in reading.slots for name in REFERENCE.findall(outline.texts[slot])) if external else ()
    files = list(dict.fromkeys(filter(None, [*files, *map(external.get, names)])))
    if not files:
        return ""
    some = ", ".join(files[:_NAMED]) + (f" and {len(files) - _NAMED:,} more" if files[_NAMED:] else "")
    return (
        f"{outline.file} includes text from other files ({some}), which are never opened; open those too, or join "
        "them into one file first, as “xmllint --xinclude --noent” does."
    )
