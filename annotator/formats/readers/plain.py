"""Plain text, with the page markers that transcribers and OCR programs leave in it."""

import re
from itertools import pairwise

from annotator.formats.encoding import decode
from annotator.formats.layout.furniture import PlainPage, transcribe_pages, transcribe_plain_pages, with_line_feeds
from annotator.formats.source import Source
from annotator.formats.transcript import Transcript

# Each stands on a line of its own: [58/0064], [72[172]/0178], [p. 58], [fol. 3r], --- Page 58 ---, [3v], [0007].
_MARKER = re.compile(
    r"""\n(?=[\[=\- \t])[ \t]*+(?:
        \[(?P<printed>[\w\[\].]{1,20})/(?P<scan>\d{4})]
      | (?:\[|[-=]{2,}+[ ]?)(?i:page|pag\.|p\.|seite|s\.|folio|fol\.|f\.|bl\.)[ ]?(?P<named>\d{1,4}[rvab]?|[ivxlc]{1,8})
        (?:]|[ ]?[-=]{2,}+)
      | \[(?P<bare>\d{1,4}[rv]?)]
    )[ \t]*+(?=\n)""",
    re.VERBOSE,
)


def read_plain(source: Source) -> Transcript:
    return _transcribe(decode(source.name, source.data, source.options.encoding))


def read_verbatim(source: Source) -> Transcript:
    return Transcript(source.data.decode("utf-8", "surrogatepass"))


def _transcribe(text: str) -> Transcript:
    """Pages begin at markers or, where there are none, at form feeds."""
    text = with_line_feeds(text)
    if pages := _marked_pages(f"\n{text}\n"):
        return transcribe_plain_pages(pages)
    if "\f" in text:
        return transcribe_pages((str(number), page) for number, page in enumerate(text.rstrip().split("\f"), 1))
    return Transcript(text)


def _marked_pages(text: str) -> list[PlainPage]:
    markers = list(_MARKER.finditer(text))
    if not _count_pages([marker["bare"] for marker in markers if marker["bare"]]):
        markers = [marker for marker in markers if not _is_doubtful(marker["bare"] or "")]
    if not markers:
        return []
    ends = [*(marker.start() for marker in markers[1:]), len(text)]
    return [PlainPage(None, text[: markers[0].start()])] + [
        PlainPage(
            marker["printed"] or marker["named"] or marker["bare"], text[marker.end() : end], marker["scan"] or ""
        )
        for marker, end in zip(markers, ends, strict=True)
    ]


def _is_doubtful(bare: str) -> bool:
    return bare.isdigit() and not bare.startswith("0")


def _count_pages(bare: list[str]) -> bool:
    """A number in brackets may be a year or a reference, unless it is one of a series that starts like pages."""
    numbers = [int(number) for number in bare if _is_doubtful(number)]
    steps = sum(second == first + 1 for first, second in pairwise(numbers))
    return steps >= 2 and 2 * steps >= len(numbers) and numbers[0] < 1000
