"""An XML file as flat lists of its tags and of the text between them, each with its place in the file."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, compress
from pathlib import PurePath

from annotator.errors import AnnotatorError
from annotator.formats.encoding import decode_exactly
from annotator.formats.safe_xml import MAX_DEPTH, xml_encoding
from annotator.formats.source import Source
from annotator.formats.tei.syntax import Entities, check_syntax

NAMESPACE = "http://www.tei-c.org/ns/1.0"
CDATA = "![cdata"
CDATA_START, CDATA_END = "<![CDATA[", "]]>"
# TCP files mark with these where the end of a line broke a word.
TCP_BREAKS = "∣¦"
NOWHERE = -1
ATTRIBUTE = re.compile(r"""\s++([^\s=]++)\s*+=\s*+("[^"]*"|'[^']*')""")

# Enough for XML that is known to be well-formed.
_TAG = re.compile(
    r"""(<(?:[^!?][^>"']*+(?:(?:"[^"]*+"|'[^']*+')[^>"']*+)*+>|!--.*?-->|\?.*?\?>|!\[CDATA\[.*?]]>))""", re.DOTALL
)


class XmlTag:
    """A start, end or empty tag as it is written. `step` is 1, -1 or 0: how it changes the depth.

    `name` has no prefix and is in lower case, since TCP files write theirs in capitals.
    """

    __slots__ = ("_attributes", "_entities", "element", "name", "qualified", "raw", "step")

    def __init__(self, raw: str, entities: Entities) -> None:
        self.raw = raw
        self._entities = entities
        self._attributes: dict[str, str] | None = None
        if raw in (CDATA_START, CDATA_END):
            self.qualified, self.step = CDATA, 1 if raw == CDATA_START else -1
        elif raw[1] in "!?":
            self.qualified, self.step, self._attributes = "", 0, {}
        else:
            self.qualified = raw.strip("</>").split(None, 1)[0]
            self.step = -1 if raw[1] == "/" else 0 if raw[-2] == "/" else 1
        # The name without its prefix, in the file's own letter case.
        self.element = self.qualified.rpartition(":")[2]
        self.name = self.element.lower()

    @property
    def attributes(self) -> dict[str, str]:
        if self._attributes is None:
            self._attributes = {}
            for key, value in ATTRIBUTE.findall(self.raw):
                value = self._entities.expand(value) if "&" in value else value
                self._attributes[key.lower() if key.isupper() else key] = value[1:-1]
        return self._attributes

    def get(self, key: str) -> str:
        return self.attributes.get(key, "")

    @property
    def id(self) -> str:
        return self.get("xml:id") or self.get("id")


class Outline:
    """The tags and texts of a file. A tag is known by its number, and an element by its start tag's. The root is 0.

    `texts[n]` follows tag n, `partners[n]` is the other tag of its element (itself, if the element is empty),
    and `holders[n]` is the element that holds `texts[n]`. As the number of a text, n is called a slot.
    """

    def __init__(self, file: str, xml: str) -> None:
        self.file = file
        self.xml = xml
        self._file_name = PurePath(file).name
        root, self.entities = check_syntax(file, xml)
        pieces = _TAG.split(xml[root:])[1:]
        if CDATA_START in xml:
            pieces = list(_with_cdata_as_elements(pieces))
        self._pieces, self._root = pieces, root
        written = pieces[::2]
        self.distinct = {raw: XmlTag(raw, self.entities) for raw in dict.fromkeys(written)}
        self.tags = list(map(self.distinct.__getitem__, written))
        self.texts = pieces[1::2]
        self.partners, self.holders = self._pair()
        self.prefix = "".join(self.tags[0].qualified.rpartition(":")[:2])
        self.is_p4 = self.tags[0].name not in ("tei", "teicorpus")
        self.is_tcp = self.tags[0].name in ("ets", "eebo")

    def _pair(self) -> tuple[list[int], list[int]]:
        partners = list(range(len(self.tags)))
        holders = partners.copy()
        around: list[int] = []
        holder = NOWHERE
        for number, tag in enumerate(self.tags):
            if tag.step > 0:
                around.append(holder)
                holder = number
                if len(around) > MAX_DEPTH:
                    raise AnnotatorError(
                        f"{self.file} nests elements deeper than the limit of {MAX_DEPTH}; flatten it."
                    )
                continue
            if tag.step:
                partners[number], partners[holder] = holder, number
                holder = around.pop()
            holders[number] = holder
        return partners, holders

    @cached_property
    def offsets(self) -> list[int]:
        """Tag n starts at `offsets[2 * n]`, and the text after it at `offsets[2 * n + 1]`."""
        return list(accumulate(map(len, self._pieces), initial=self._root))

    def tag_range(self, number: int) -> tuple[int, int]:
        return self.offsets[2 * number], self.offsets[2 * number + 1]

    def range(self, element: int) -> tuple[int, int]:
        """Return the span of an element in the file, with its tags."""
        return self.offsets[2 * element], self.offsets[2 * self.partners[element] + 1]

    def markup(self, element: int) -> str:
        return self.xml[slice(*self.range(element))]

    def content(self, element: int) -> str:
        """Return all the text in an element, with single spaces."""
        return " ".join(self.entities.expand("".join(self.texts[element : self.partners[element]])).split())

    def decoded(self, raw: str, slot: int) -> str:
        """What a part of the text after tag `slot` stands for."""
        if self.is_tcp:
            raw = raw.replace(TCP_BREAKS[0], "").replace(TCP_BREAKS[1], "")
        return raw if self.tags[slot].raw == CDATA_START else self.entities.expand(raw)

    def parent(self, element: int) -> int:
        return self.holders[self.partners[element]]

    def name(self, element: int) -> str:
        return "" if element == NOWHERE else self.tags[element].name

    def ancestors(self, element: int) -> Iterator[int]:
        while (element := self.parent(element)) != NOWHERE:
            yield element

    def children(self, element: int, *names: str) -> list[int]:
        """Return the child elements that have one of `names` or, without any, all of them."""
        found = []
        child = element + 1
        while child < self.partners[element]:
            name = self.tags[child].name
            if name in names if names else name:
                found.append(child)
            child = self.partners[child] + 1
        return found

    def numbers(self, tags: set[XmlTag]) -> list[int]:
        """Return the numbers at which one of `tags` stands."""
        return list(compress(range(len(self.tags)), map(tags.__contains__, self.tags))) if tags else []

    def find(self, *names: str) -> list[int]:
        """Return the elements that have one of these names, in the order of the file."""
        return self.numbers({tag for name in names for tag in self._start_tags.get(name, ())})

    @cached_property
    def _start_tags(self) -> dict[str, list[XmlTag]]:
        by_name = defaultdict(list)
        for tag in self.distinct.values():
            if tag.step >= 0:
                by_name[tag.name].append(tag)
        return by_name

    @cached_property
    def has_text(self) -> bool:
        """Whether a `text` element holds any. An export from handwriting recognition may have only `sourceDoc`."""
        return any(map(self.content, self.find("text")))

    def holder_at(self, offset: int) -> int:
        """The element in whose own text a place in the file lies."""
        return self.holders[(bisect_left(self.offsets, offset) - 1) // 2]

    @cached_property
    def ids(self) -> dict[str, int]:
        bearers = {tag for raw, tag in self.distinct.items() if ("id" in raw or "ID" in raw) and tag.id}
        return {self.tags[element].id: element for element in self.numbers(bearers)}

    def target(self, pointer: str) -> int:
        """The element in the file that a pointer leads to, also by way of a `prefixDef`, or 0."""
        if not pointer:
            return 0
        prefix, colon, rest = pointer.partition(":")
        # The file's `matchPattern` is not run, since it could take for ever: all after the prefix is its first group.
        expanded = (pattern.replace("$1", rest) for pattern in self._prefixes.get(prefix, ()) if colon)
        for address in (*expanded, pointer):
            file, _, id = address.rpartition("#")
            if (not file or file == self._file_name) and id in self.ids:
                return self.ids[id]
        return 0

    @cached_property
    def _prefixes(self) -> dict[str, list[str]]:
        patterns: dict[str, list[str]] = {}
        for tag in map(self.tags.__getitem__, self.find("prefixdef")):
            patterns.setdefault(tag.get("ident"), []).append(tag.get("replacementPattern"))
        return patterns

    def stated_language(self, element: int) -> str:
        """The nearest `xml:lang` from an element outwards. That of the root is no guide: it is often the header's."""
        tags = (self.tags[each] for each in (element, *self.ancestors(element)) if each > 0)
        return next(filter(None, (tag.get("xml:lang") or tag.get("lang") for tag in tags)), "")


def source_encoding(source: Source) -> str:
    """Return the encoding by the byte order mark, else by the user's choice, else by the file's declaration."""
    own = xml_encoding(source.data)
    marked = own.startswith("utf-16") or source.data.startswith(b"\xef\xbb\xbf")
    return own if marked else source.options.encoding.lower().removesuffix("-sig").removesuffix("_sig") or own


def outline_of(source: Source) -> Outline:
    """Return the outline of a TEI source. Raises `AnnotatorError` if it is not well-formed, or past a limit."""
    return Outline(source.name, decode_exactly(source.name, source.data, source_encoding(source)))


def _with_cdata_as_elements(pieces: list[str]) -> Iterator[str]:
    for piece in pieces:
        if piece.startswith(CDATA_START):
            yield from (CDATA_START, piece[len(CDATA_START) : -len(CDATA_END)], CDATA_END)
        else:
            yield piece
