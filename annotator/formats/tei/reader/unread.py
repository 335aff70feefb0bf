"""How much of a TEI file lies in layers that are not read."""

from annotator.formats.source import LAYERS, TEI, Source
from annotator.formats.tei.outline import outline_of
from annotator.formats.tei.reader.element_rules import read_outline


def unread_words(source: Source) -> dict[str, int]:
    """The number of words in each layer that the source has and its options leave out."""
    if source.format != TEI:
        return {}
    outline, chosen = outline_of(source), source.options.layers
    met = read_outline(outline, LAYERS).layers_met
    unread = [layer for layer in LAYERS if layer in met and layer not in chosen]

    def count(*layers: str) -> int:
        return len(read_outline(outline, (*chosen, *layers)).text.split())

    read = count() if unread else 0
    return {layer: words for layer in unread if (words := count(layer) - read) > 0}
