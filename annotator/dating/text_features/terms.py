"""The terms by which style is judged: words, pairs of words and runs of three bytes, hashed with NumPy."""

import unicodedata
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

# Stored models hold the hashes made here: any change needs a new version of their format.
Hashes = NDArray[np.uint32]
WORDS, PAIRS, TRIGRAMS = KINDS = range(3)

MIN_WORDS = 50
_PASSAGES = 12
_PASSAGE_LENGTH = 4000
SAMPLE_LENGTH = _PASSAGES * _PASSAGE_LENGTH

# What depends on the transcriber rather than on the printer.
_PLAIN = {
    **{"ſ": "s", "ꝛ": "r", "a\u0364": "ä", "o\u0364": "ö", "u\u0364": "ü", "æ": "ae", "œ": "oe", "ﬁ": "fi", "ﬂ": "fl"},
    **{"ﬀ": "ff", "ﬃ": "ffi", "ﬅ": "st", "ﬆ": "st", "’": "'", "‘": "'", "—": "--", "–": "--"},
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("⸗¬\u00ad", "-"),
    **{"-\n": "", "_": "", "\u00a0": " "},
}
_SPACES = bytes.maketrans(b"\n\t\f\v", b"    ")
_LETTERS = bytes(byte if byte > 127 or chr(byte).isalpha() else 32 for byte in range(256))
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD, _OTHER_ODD = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
# An odd number, shifted so that the product loses the fourth byte.
_THREE_BYTES = np.uint32(0x3779B1 << 8)


def passages(text: str) -> list[tuple[int, int]]:
    """Where a text is read: all of a short one, and evenly spaced passages of a long one."""
    if len(text) <= SAMPLE_LENGTH:
        return [(0, len(text))]
    starts = (len(text) * part // _PASSAGES for part in range(_PASSAGES))
    return [(start, start + _PASSAGE_LENGTH) for start in starts]


def tidy(text: str) -> str:
    """The text apart from the line ends and the Unicode form with which it was saved."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)


def sample(text: str) -> str:
    return "\n".join(text[start:end] for start, end in passages(text))[:SAMPLE_LENGTH]


def count_terms(hashes: Hashes) -> tuple[Hashes, NDArray[np.intp]]:
    """As `np.unique` with counts, in half its time: it picks by a mask, where `take` is quicker."""
    ordered = np.sort(hashes)
    is_edge = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_edge[1:-1])
    edges = np.flatnonzero(is_edge)
    return ordered.take(edges[:-1]), edges[1:] - edges[:-1]


class Terms:
    """The terms of a tidy text, apart from how it was transcribed. The lowest two bits of a hash are its kind."""

    def __init__(self, text: str) -> None:
        self._plain = _plain(sample(text))
        self._words = _hash_words(self._plain)

    @cached_property
    def words(self) -> Hashes:
        return _of_kind(self._words, WORDS)

    @cached_property
    def pairs(self) -> Hashes:
        return _of_kind(((self._words[:-1] >> 7) + self._words[1:]) * _ODD, PAIRS)

    def all(self) -> Hashes:
        trigrams = _windows(self._plain, np.uint32)[:-2].copy() * _THREE_BYTES | TRIGRAMS
        return np.concatenate([self.words, self.pairs, trigrams])


def _plain(text: str) -> bytes:
    for written, plain in _PLAIN.items():
        if written[-1] in text:
            text = text.replace(written, plain)
    data = np.frombuffer(f" {text}".encode(errors="replace").translate(_SPACES), np.uint8)
    is_ink = data != 32
    return data[1:][is_ink[1:] | is_ink[:-1]].tobytes()


def _windows(data: bytes, kind: type[np.unsignedinteger]) -> NDArray[np.unsignedinteger]:
    """The number that starts at each byte."""
    return np.ndarray(len(data), np.dtype(kind).newbyteorder("<"), data + bytes(8), strides=(1,))


def _hash_words(plain: bytes) -> NDArray[np.unsignedinteger]:
    """A word is known by its first and its last eight bytes, so that no loop has to visit its letters."""
    letters = b" " + plain.translate(_LETTERS) + b" "
    is_letter = np.frombuffer(letters, np.uint8) != 32
    edges = np.flatnonzero(is_letter[1:] != is_letter[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    windows, masks = _windows(letters, np.uint64), _FIRST_BYTES[np.minimum(ends - starts, 8)]
    heads = (windows[starts] & masks) * _ODD
    return ((heads ^ heads >> 29) + (windows[np.maximum(starts, ends - 8)] & masks)) * _OTHER_ODD


def _of_kind(hashes: NDArray[np.unsignedinteger], kind: int) -> Hashes:
    return ((hashes >> 34 << 2) | kind).astype(np.uint32)
