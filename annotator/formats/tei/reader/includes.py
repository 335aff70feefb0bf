"""The parts of a TEI file that stand in other files, which are never opened."""

from annotator.formats.tei.reader.reading_text import NOT_READ, ReadingText
from annotator.formats.tei.syntax import REFERENCE

# How many of the files a warning names. Set by hand.
_FILES_SHOWN = 3


def missing_parts(reading: ReadingText) -> str:
    """Return a warning on the included files that the reading text lacks, or "". The header's do not count."""
    outline, external = reading.outline, reading.outline.entities.external
    files = [outline.tags[tag].get("href") for tag in outline.find("include") if reading.positions[tag] != NOT_READ]
    names = (name for slot in reading.slots for name in REFERENCE.findall(outline.texts[slot])) if external else ()
    files = list(dict.fromkeys(filter(None, [*files, *map(external.get, names)])))
    if not files:
        return ""
    some = ", ".join(files[:_FILES_SHOWN]) + (
        f" and {len(files) - _FILES_SHOWN:,} more" if files[_FILES_SHOWN:] else ""
    )
    return (
        f"{outline.file} includes text from other files ({some}), which are never opened; open those too, or join "
        "them into one file first, as “xmllint --xinclude --noent” does."
    )
