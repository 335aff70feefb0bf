"""What ALTO's tags say of a block, a line or a word."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lxml.etree import _Element

from annotator.formats.layout.blocks import spans_of
from annotator.formats.readers.label_mapping import label_for, link_to
from annotator.formats.roles import Role, role_of
from annotator.formats.tei.elements import UNTYPED
from annotator.formats.transcript import SourceTag
from annotator.text import LABELS

_PUNCTUATION = ".,;:!?()[]/\"'„“”‘’«»"


class _EntityTag(NamedTuple):
    """A `NamedEntityTag`. `words` is the name as it gives it, if it does."""

    tag: SourceTag
    words: str


class AltoTags:
    """The `Tags` of an ALTO file: the roles of blocks and lines, and named entities."""

    def __init__(self, root: _Element, has_abbreviations: bool) -> None:
        self._roles: dict[str, Role] = {}
        self._entities: dict[str, _EntityTag] = {}
        for tag in root.iterfind("{*}Tags/{*}*"):
            if tag.tag.endswith("NamedEntityTag"):
                self._entities[tag.get("ID", "")] = _entity(tag)
            elif role := role_of(tag.get("LABEL", "")) or role_of(tag.get("TYPE", "")):
                self._roles[tag.get("ID", "")] = role
        self._has_abbreviations = has_abbreviations

    def role(self, element: _Element) -> Role | None:
        return next((self._roles[name] for name in element.get("TAGREFS", "").split() if name in self._roles), None)

    def of(self, line: _Element, strings: Sequence[_Element], text: str) -> list[SourceTag]:
        """The names and abbreviations of a line with this `text`. Neighbouring words with one tag are one name."""
        if not self._entities and not self._has_abbreviations:
            return []
        spans = spans_of((string.get("CONTENT", "").strip() for string in strings), text)
        of_line = f"{line.get('TAGREFS', '')} {next(line.iterancestors()).get('TAGREFS', '')}"
        tags: list[SourceTag] = []
        before: dict[str, int] = {}
        for string, (start, end) in zip(strings, spans, strict=True):
            if start == end:
                continue
            own: dict[str, int] = {}
            for name in dict.fromkeys(f"{string.get('TAGREFS', '')} {of_line}".split()):
                if name in before:
                    own[name] = before[name]
                    tags[own[name]] = tags[own[name]]._replace(end=end)
                elif name in self._entities:
                    own[name] = len(tags)
                    tags.append(self._entities[name].tag._replace(start=start, end=end))
            if string.get("SUBS_TYPE") == "Abbreviation" and (expansion := string.get("SUBS_CONTENT")):
                tags.append(SourceTag(start, end, "abbr", {}, {"expansion": expansion}, is_name=False))
            before = own
        return [part for tag in tags for part in (self._narrowed(tag, text) if tag.is_name else [tag])]

    def _narrowed(self, tag: SourceTag, text: str) -> list[SourceTag]:
        """Narrow a tag to its name, since a `String` may hold punctuation or a whole line."""
        words = self._entities[tag.chain].words
        written = text[tag.start : tag.end]
        found = re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", written) if words else ()
        if spans := [match.span() for match in found]:
            return [tag._replace(start=tag.start + start, end=tag.start + end, chain="") for start, end in spans]
        if words and words.split() != written.strip(_PUNCTUATION).split():
            tag = tag._replace(properties={**tag.properties, "name": words})
        loose = "".join(sign for sign in _PUNCTUATION if sign not in words)
        start, end = tag.end - len(written.lstrip(loose)), tag.start + len(written.rstrip(loose))
        return [tag._replace(start=start, end=end)] if start < end else []


def _entity(tag: _Element) -> _EntityTag:
    """Read a `NamedEntityTag`. Its kind is in TYPE, in LABEL or in an id like "LOC12". Else LABEL is the name."""
    name, kind, words = tag.get("ID", ""), tag.get("TYPE", "").strip(), tag.get("LABEL", "").strip()
    if label_for(words) in LABELS and label_for(kind) not in LABELS:
        kind, words = words, ""
    label = label_for(kind) if kind else _by_id(name)
    attributes = link_to(tag.get("URI", "").strip())
    given = {"description": tag.get("DESCRIPTION", ""), "uri": "" if attributes else tag.get("URI", "")}
    properties = {key: value for key, value in given.items() if value.strip()}
    return _EntityTag(SourceTag(0, 0, label, attributes, properties, chain=name), words)


def _by_id(name: str) -> str:
    label = label_for(name.rstrip("0123456789_-"))
    return label if label in LABELS else UNTYPED
