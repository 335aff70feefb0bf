"""A document and its annotations as TEI."""

from collections.abc import Iterable
from dataclasses import replace

from annotator.errors import AnnotatorError
from annotator.formats.registry import TEI, transcribe
from annotator.formats.source import Source
from annotator.formats.tei.collector import uncollected
from annotator.formats.tei.composing import BODY, Composition, frame
from annotator.formats.tei.header import Header, own_lists
from annotator.formats.tei.options import TeiOptions
from annotator.formats.tei.outline import Outline, outline_of, source_encoding
from annotator.formats.tei.reading import Reading
from annotator.formats.tei.tagging import Tagging
from annotator.formats.tei.tags import Noted, TeiChange
from annotator.formats.tei.writing import splice
from annotator.text import Annotation, Document, Mention
from annotator.text.alignment import carry

_DEFAULTS = TeiOptions()


@uncollected()
def export_tei(
    source: Source, document: Document, annotations: Iterable[Annotation], options: TeiOptions = _DEFAULTS
) -> bytes:
    """A rejection takes out the source's own tag, and a proposal is written as the program's."""
    if source.format != TEI:
        return _composed(source, document, annotations, options)[0].encode()
    outline, tagging, header = _tagged(source, document, annotations, options)
    if not tagging.edits and not header.edits:
        return source.data
    return splice(outline.xml, tagging.edits + header.edits).encode(source_encoding(source), "xmlcharrefreplace")


@uncollected()
def list_changes(
    source: Source, document: Document, annotations: Iterable[Annotation], options: TeiOptions = _DEFAULTS
) -> list[TeiChange]:
    """What `export_tei` would change. Where the source is not TEI, lines count in the reading text."""
    if source.format != TEI:
        return _with_lines(document.text, _composed(source, document, annotations, options)[1])
    outline, tagging, header = _tagged(source, document, annotations, options)
    return _with_lines(outline.xml, header.notes + tagging.notes)


def ids_in_use(source: Source) -> frozenset[str]:
    """The ids that `TeiOptions.stand_off` must avoid."""
    if source.format != TEI:
        return frozenset()
    outline = outline_of(source)
    replaced = [range(lists, outline.partners[lists]) for lists in own_lists(outline)]
    return frozenset(id for id, element in outline.ids.items() if not any(element in lists for lists in replaced))


def _tagged(
    source: Source, document: Document, annotations: Iterable[Annotation], options: TeiOptions
) -> tuple[Outline, Tagging, Header]:
    outline = outline_of(source)
    reading = Reading(outline, source.options.layers)
    tagging = Tagging(reading, _in_text(reading.text, document, annotations), options.elements)
    return outline, tagging, Header(outline, (note.after for note in tagging.notes), options)


def _composed(
    source: Source, document: Document, annotations: Iterable[Annotation], options: TeiOptions
) -> tuple[str, list[Noted]]:
    transcript = transcribe(source)
    composition = Composition(transcript, _in_text(transcript.text, document, annotations), options.elements)
    outline = Outline(source.name, frame(source.name, document.language))
    header = Header(outline, (note.after for note in composition.notes), options)
    before, _, after = splice(outline.xml, header.edits).rpartition(BODY)
    return before + composition.body + after, composition.notes


def _in_text(text: str, document: Document, annotations: Iterable[Annotation]) -> Iterable[Annotation]:
    """A project may hold the reading text of an earlier release, which read the same source a little otherwise."""
    if text == document.text:
        return annotations
    annotations = list(annotations)
    moved = carry(document.text, text, (said.mention[1:] for said in annotations))
    for _, start, end in (said.mention for said in annotations):
        if (start, end) not in moved:
            words = document.text[start:end]
            raise AnnotatorError(f"{words!r} is no longer in the reading text of {document.name}; update the source.")
    return [replace(said, mention=Mention(document.name, *moved[said.mention[1:]])) for said in annotations]


def _with_lines(text: str, notes: list[Noted]) -> list[TeiChange]:
    changes = []
    line, counted = 1, 0
    for note in sorted(notes, key=lambda note: note.offset):
        line += text.count("\n", counted, note.offset)
        counted = note.offset
        changes.append(TeiChange(line, *note[1:]))
    return changes
