"""What every format other than TEI is read into. Offsets count code points of `Transcript.text`."""

from collections.abc import Mapping
from typing import NamedTuple

from annotator.text import Annotation, Decider, Document, Markup, Mention, Page


class Furniture(NamedTuple):
    """What the printer put around the text. `kind` is the type of TEI's `fw`: header, footer, pageNum, sig, catch.

    The kind "scan", right after a page, names its image and becomes `@facs`.
    """

    at: int
    kind: str
    text: str


class Name(NamedTuple):
    start: int
    end: int
    label: str
    attributes: Mapping[str, str] = {}


class Transcript:
    """A reading text, built from front to back. Lines end in a line feed, and an empty line parts paragraphs."""

    def __init__(self, text: str = "", language: str = "") -> None:
        self.language = language
        self.names: list[Name] = []
        self.markup: list[Markup] = []
        # One list, since the catchword of a page and the head of the next stand at the same offset.
        self.margins: list[Page | Furniture] = []
        self.length = len(text)
        self._pieces = [text]

    @property
    def text(self) -> str:
        self._pieces = ["".join(self._pieces)]
        return self._pieces[0]

    def add(self, text: str) -> int:
        """Append `text`, and give the offset at which it starts."""
        self._pieces.append(text)
        self.length += len(text)
        return self.length - len(text)

    def add_page(self, number: str) -> None:
        self.margins.append(Page(self.length, number))

    def add_furniture(self, kind: str, text: str) -> None:
        self.margins.append(Furniture(self.length, kind, text))

    def extend(self, other: "Transcript") -> None:
        shift = self.add(other.text)
        self.language = self.language or other.language
        self.names += [name._replace(start=name.start + shift, end=name.end + shift) for name in other.names]
        self.markup += [Markup(start + shift, end + shift, tag) for start, end, tag in other.markup]
        self.margins += [
            item._replace(start=item.start + shift) if isinstance(item, Page) else item._replace(at=item.at + shift)
            for item in other.margins
        ]

    def document(self, name: str) -> Document:
        pages = tuple(item for item in self.margins if isinstance(item, Page))
        names = tuple(
            Annotation(Mention(name, start, end), label, by=Decider.SOURCE, attributes=attributes)
            for start, end, label, attributes in self.names
        )
        return Document(name, self.text, self.language, pages, tuple(self.markup), names)
