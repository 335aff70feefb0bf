"""A TEI source as a document."""

from annotator.errors import AnnotatorError
from annotator.formats.source import LAYERS, Source
from annotator.formats.tei.elements import MARKUP
from annotator.formats.tei.outline import Outline, outline_of
from annotator.formats.tei.reader.element_rules import read_outline
from annotator.formats.tei.reader.includes import missing_parts
from annotator.formats.tei.reader.tagged_names import find_names
from annotator.garbage import uncollected
from annotator.text import Annotation, Decider, Document, Markup, Mention, Page
from annotator.text.language import LANGUAGES, code_of
from annotator.text.spans import trimmed


@uncollected()
def read_tei(source: Source, name: str) -> Document:
    """Return the document called `name`. Raises `AnnotatorError` if all its text stands in other files."""
    outline = outline_of(source)
    reading = read_outline(outline, source.options.layers)
    text = reading.text
    warning = missing_parts(reading)
    if warning and not text.replace("\ufffd", "").strip():
        raise AnnotatorError(warning)
    pages = [Page(trimmed(text, at, len(text))[0], number) for at, number in reading.page_turns]
    spans = ((reading.span(element), outline.tags[element].name) for element in outline.find(*MARKUP))
    markup = sorted(Markup(start, end, tag) for (start, end), tag in spans if start < end)
    names = [
        Annotation(Mention(name, found.start, found.end), found.label, by=Decider.SOURCE, attributes=found.attributes)
        for found in find_names(reading)
        if found.is_confirmed
    ]
    pages.sort(key=lambda page: page.start)
    warnings = (warning,) if warning else ()
    return Document(name, text, _language(outline), tuple(pages), tuple(markup), tuple(names), warnings)


def tei_text(source: Source) -> str:
    """Return only the reading text, which is quicker than `read_tei`."""
    return read_outline(outline_of(source), source.options.layers).text


def tei_layers(source: Source) -> tuple[str, ...]:
    """Return those of `LAYERS` that the file has."""
    met = read_outline(outline_of(source), LAYERS).layers_met
    return tuple(layer for layer in LAYERS if layer in met)


def _language(outline: Outline) -> str:
    code = code_of("".join(map(outline.stated_language, outline.children(0, "text")[:1])))
    return code if code in LANGUAGES else ""
