"""Bytes to text."""

from contextlib import suppress

from annotator.errors import AnnotatorError


def choose_encoding(name: str, data: bytes) -> str:
    # Bytes are not valid UTF-8 by chance, but the ranking takes an old text with odd signs for cp1252.
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf_8"
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_16", "cp1252"]).best()
    if best is None:
        raise AnnotatorError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252; name its encoding, or convert it.")
    return best.encoding


def decode(name: str, data: bytes, encoding: str = "") -> str:
    """The text of a file, without a byte order mark. Its line ends stay as they are."""
    return decode_exactly(name, data, encoding or choose_encoding(name, data)).removeprefix("\ufeff")


def decode_exactly(name: str, data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise AnnotatorError(f"{name}: the encoding {encoding!r} is unknown; name one such as utf-8.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise AnnotatorError(f"{name} is not in {encoding} at line {line}; name its real encoding.") from None
