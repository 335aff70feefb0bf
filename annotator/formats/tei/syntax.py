"""Checking that XML is well-formed and harmless, and resolving its entities."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from html.entities import html5
from xml.parsers import expat

from annotator.errors import AnnotatorError
from annotator.formats.safe_xml import malformed

# The limits against bombs are set by hand. `MAX_EXPANSION` counts the characters that entities add.
MAX_TAGS = 10_000_000
MAX_ENTITIES = 5_000
MAX_ENTITY_DEPTH = 16
MAX_EXPANSION = 1_000_000

REFERENCE = re.compile(r"&([^\s&;<]+);")
_CHARACTER = re.compile(r"#(?:x([0-9a-fA-F]{1,6})|([0-9]{1,7}))")
_PADDING = re.compile(r"^(#x?)0+")
_MARKUP = re.compile(r"<[^<>]*>")


class Entities:
    """The text behind each reference. What only another file declares is looked up among HTML's names."""

    def __init__(self, file: str) -> None:
        self.external: dict[str, str] = {}  # the file that each of these entities stands for
        self._file = file
        self._declared: dict[str, str] = {}
        self._resolved: dict[str, str] = {}
        self._declarations = 0
        self._spent = 0

    def expand(self, raw: str, depth: int = 0) -> str:
        return REFERENCE.sub(lambda reference: self.resolve(reference[1], depth), raw) if "&" in raw else raw

    def resolve(self, name: str, depth: int = 0) -> str:
        if name not in self._resolved:
            self._resolved[name] = self._look_up(name, depth)
        if depth:
            self._spent += len(self._resolved[name])
            self._refuse_if(self._spent > MAX_EXPANSION)
        return self._resolved[name]

    def declare(
        self, name: str, is_parameter: int, value: str | None, _base: object, file: str | None, *_: object
    ) -> None:
        self._declarations += 1
        self._refuse_if(self._declarations > MAX_ENTITIES)
        if value is not None and not is_parameter:
            self._declared.setdefault(name, value)
        elif file and not is_parameter:
            self.external.setdefault(name, file)

    def read_markup(self, read: Callable[[str], str]) -> None:
        """Let `read` say what the entities that hold markup stand for. One that is malformed only loses its tags."""
        if marked := {name: value for name, value in self._declared.items() if "<" in value}:
            self._resolved, self._spent = {}, 0
        for name, value in marked.items():
            with suppress(AnnotatorError):
                self._declared[name] = read(value)

    def check_expansion(self, xml: str) -> None:
        if self._declared:
            uses = Counter(REFERENCE.findall(xml))
            size = sum(len(self.resolve(name)) * uses[name] for name in self._declared if name in uses)
            self._refuse_if(size > MAX_EXPANSION + len(xml))

    def _look_up(self, name: str, depth: int) -> str:
        if name in self._declared:
            self._refuse_if(depth >= MAX_ENTITY_DEPTH)
            return self.expand(_MARKUP.sub("", self._declared[name]), depth + 1)
        if number := _CHARACTER.fullmatch(_PADDING.sub(r"\1", name)):
            return chr(min(int(number[1], 16) if number[1] else int(number[2]), 0x10FFFF))
        return html5.get(f"{name};", "\ufffd")

    def _refuse_if(self, exceeded: bool) -> None:
        if exceeded:
            raise AnnotatorError(
                f"{self._file} has entities that are too many or expand without bounds; replace them by their text."
            )


def check_syntax(file: str, xml: str) -> tuple[int, Entities]:
    """The offset of the root element, and the entities of a file that has passed the checks."""
    if xml.count("<") > MAX_TAGS:
        raise AnnotatorError(f"{file} has more than the limit of {MAX_TAGS:,} tags; split it into volumes.")
    entities = Entities(file)
    data = xml.encode("utf-8", "surrogatepass")
    parser = expat.ParserCreate("utf-8")
    root = 0

    def at_root(*_: object) -> None:
        nonlocal root
        root = parser.CurrentByteIndex
        parser.StartElementHandler = None

    def as_if_empty(context: str | None, *_: object) -> int:
        # No other file is opened. Left unanswered, expat would ignore all declarations that follow.
        return parser.ExternalEntityParserCreate(context).Parse(b"", True) if context is None else 1

    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    parser.ExternalEntityRefHandler = as_if_empty
    parser.EntityDeclHandler = entities.declare
    parser.EndDoctypeDeclHandler = lambda: entities.check_expansion(xml)
    parser.StartElementHandler = at_root
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise malformed(file, error.lineno, error.offset + 1, expat.ErrorString(error.code)) from None
    return len(data[:root].decode()), entities
