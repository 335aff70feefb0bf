"""Where the book lies in a file that a digitiser has wrapped in notices, whose years and words are not the book's."""

# The last words of Google's notice, as typed and as OCR gives them, and of the Internet Archive's.
_NOTICE_ENDS = ("books.google.com", "books . google . com", "archive.org/details")
_GUTENBERG_START, _GUTENBERG_END = "*** START OF", "*** END OF"
# The characters in which a notice is looked for, and the most of its last line that are skipped. Set by hand.
_NOTICE_LENGTH = 6000
_LINE_LENGTH = 150


def book_span(text: str) -> tuple[int, int]:
    """The start and end of the book itself, which is the whole text if there is no notice."""
    head = text[:_NOTICE_LENGTH]
    last = max(head.rfind(marker) for marker in (*_NOTICE_ENDS, _GUTENBERG_START))
    if last < 0:
        return 0, len(text)
    start = last + len(text[last : last + _LINE_LENGTH].partition("\n")[0])
    end = text.find(_GUTENBERG_END, start)
    return start, end if end >= 0 else len(text)
