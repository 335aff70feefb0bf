"""A document and its annotations as TEI."""

from collections.abc import Iterable
from dataclasses import replace

from annotator.errors import AnnotatorError
from annotator.formats.registry import TEI, transcribe
from annotator.formats.source import Source
from annotator.formats.tei.changes import LEFT_OUT, Noted, TeiChange, with_lines
from annotator.formats.tei.collector import uncollected
from annotator.formats.tei.composing import BODY, Composition, frame
from annotator.formats.tei.header import Header, own_lists, p5_header
from annotator.formats.tei.options import TeiOptions
from annotator.formats.tei.outline import Outline, outline_of, source_encoding
from annotator.formats.tei.reading import Reading
from annotator.formats.tei.tagging import Tagging
from annotator.formats.tei.writing import splice
from annotator.text import Annotation, Document, Mention

_DEFAULTS = TeiOptions()


class TeiExport:
    """The file, as `data`. A rejection takes out the source's own tag, and a proposal is written as the program's."""

    @uncollected()
    def __init__(
        self, source: Source, document: Document, annotations: Iterable[Annotation], options: TeiOptions = _DEFAULTS
    ) -> None:
        write = _spliced if source.format == TEI else _composed
        self.data, self._text, self._notes = write(source, document, annotations, options)

    def changes(self) -> list[TeiChange]:
        """Where the source is not TEI, lines count in the reading text."""
        return with_lines(self._text, self._notes)

    def left_out(self) -> list[TeiChange]:
        """Those of the changes that the file has no place for."""
        return with_lines(self._text, (note for note in self._notes if note.action == LEFT_OUT))


def export_tei(
    source: Source, document: Document, annotations: Iterable[Annotation], options: TeiOptions = _DEFAULTS
) -> bytes:
    return TeiExport(source, document, annotations, options).data


def list_changes(
    source: Source, document: Document, annotations: Iterable[Annotation], options: TeiOptions = _DEFAULTS
) -> list[TeiChange]:
    return TeiExport(source, document, annotations, options).changes()


def takes_lists(source: Source) -> bool:
    """Whether `TeiOptions.stand_off` will be written, so that names may point into it."""
    return source.format != TEI or p5_header(outline_of(source)) is not None


def ids_in_use(source: Source) -> frozenset[str]:
    """The ids that `TeiOptions.stand_off` must avoid."""
    if source.format != TEI:
        return frozenset()
    outline = outline_of(source)
    replaced = [range(lists, outline.partners[lists]) for lists in own_lists(outline)]
    return frozenset(id for id, element in outline.ids.items() if not any(element in lists for lists in replaced))


def _spliced(
    source: Source, document: Document, annotations: Iterable[Annotation], options: TeiOptions
) -> tuple[bytes, str, list[Noted]]:
    outline = outline_of(source)
    reading = Reading(outline, source.options.layers)
    tagging = Tagging(reading, _in_text(reading.text, document, annotations), options.elements)
    header = Header(outline, tagging.notes, options)
    edits = tagging.edits + header.edits
    data = splice(outline.xml, edits).encode(source_encoding(source), "xmlcharrefreplace") if edits else source.data
    return data, outline.xml, header.notes + tagging.notes


def _composed(
    source: Source, document: Document, annotations: Iterable[Annotation], options: TeiOptions
) -> tuple[bytes, str, list[Noted]]:
    transcript = transcribe(source)
    composition = Composition(transcript, _in_text(transcript.text, document, annotations), options.elements)
    outline = Outline(source.name, frame(source.name, document.language))
    before, _, after = splice(outline.xml, Header(outline, composition.notes, options).edits).rpartition(BODY)
    return (before + composition.body + after).encode(), transcript.text, composition.notes


def _in_text(text: str, document: Document, annotations: Iterable[Annotation]) -> Iterable[Annotation]:
    """A project may hold the reading text of an earlier release, which read the same source a little otherwise."""
    if text == document.text:
        return annotations
    from annotator.text.alignment import carry

    annotations = list(annotations)
    moved = carry(document.text, text, (said.mention[1:] for said in annotations))
    for _, start, end in (said.mention for said in annotations):
        if (start, end) not in moved:
            words = document.text[start:end]
            raise AnnotatorError(f"{words!r} is no longer in the reading text of {document.name}; update the source.")
    return [replace(said, mention=Mention(document.name, *moved[said.mention[1:]])) for said in annotations]
