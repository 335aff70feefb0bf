"""Plain text, with the page markers that transcribers and OCR programs leave in it."""

import re
from itertools import pairwise

from annotator.formats.encoding import decode
from annotator.formats.plain_pages.furniture import PlainPage, transcribe_pages, transcribe_plain_pages, with_line_feeds
from annotator.formats.plain_pages.page_turns import with_words_whole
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
# Numbers in brackets that begin at this one or later are taken for years. Set by hand.
_FIRST_YEAR = 1000


def read_plain(source: Source) -> Transcript:
    """Return the text of a file, with its page markers and furniture set apart."""
    return _transcribe(decode(source.name, source.data, source.options.encoding))


def read_verbatim(source: Source) -> Transcript:
    """Return the text that `from_text` was given."""
    return Transcript(source.data.decode("utf-8", "surrogatepass"))


def _transcribe(text: str) -> Transcript:
    """Split a text into pages at its markers or, where there are none, at form feeds."""
    text = with_line_feeds(text)
    if pages := _marked_pages(f"\n{text}\n"):
        return transcribe_plain_pages(pages)
    if "\f" in text:
        return transcribe_pages((str(number), page) for number, page in enumerate(text.rstrip().split("\f"), 1))
    return Transcript(with_words_whole(text))


def _marked_pages(text: str) -> list[PlainPage]:
    markers = list(_MARKER.finditer(text))
    if not _are_page_numbers([marker["bare"] for marker in markers if marker["bare"]]):
        markers = [marker for marker in markers if not _may_be_no_page(marker["bare"] or "")]
    if not markers:
        return []
    ends = [*(marker.start() for marker in markers[1:]), len(text)]
    return [PlainPage(None, text[: markers[0].start()])] + [
        PlainPage(
            marker["printed"] or marker["named"] or marker["bare"], text[marker.end() : end], marker["scan"] or ""
        )
        for marker, end in zip(markers, ends, strict=True)
    ]


def _may_be_no_page(bare: str) -> bool:
    return bare.isdigit() and not bare.startswith("0")


def _are_page_numbers(bare: list[str]) -> bool:
    """Whether numbers in brackets count up like pages. Otherwise they may be years or references."""
    numbers = [int(number) for number in bare if _may_be_no_page(number)]
    steps = sum(second == first + 1 for first, second in pairwise(numbers))
    return steps >= 2 and 2 * steps >= len(numbers) and numbers[0] < _FIRST_YEAR
