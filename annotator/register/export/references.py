"""The edition's own `ref` and `key`, carried over to the names that belong with them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from weakref import WeakKeyDictionary

from annotator.register.assignments import Homes, is_local
from annotator.text import Annotation, Ledger, Mention

Changes = dict[Mention, Mapping[str, str]]

_POINTING = ("ref", "key")
# By label, with the revision. A library is exported one document at a time, and each needs the whole register.
_KNOWN: WeakKeyDictionary[Ledger, dict[str, tuple[int, Changes]]] = WeakKeyDictionary()


def with_edition_refs(ledger: Ledger, names: Iterable[Annotation]) -> list[Annotation]:
    """The names as an export should write them. No id is made up, and no guess of the program's is used."""
    return [_with_change(name, _current_changes(ledger, name.label)) for name in names]


def _with_change(name: Annotation, changes: Changes) -> Annotation:
    change = changes.get(name.mention)
    return replace(name, attributes={**name.attributes, **change}) if change and not name.pinned else name


def _current_changes(ledger: Ledger, label: str) -> Changes:
    known = _KNOWN.setdefault(ledger, {})
    if label not in known or known[label][0] != ledger.revision:
        known[label] = ledger.revision, _changes(Homes(ledger, label))
    return known[label][1]


def _changes(homes: Homes) -> Changes:
    """A name that the user took from an entity of the edition loses that entity's pointer."""
    # For an entity, the attributes of one of its names: in each document, and under "" those that hold anywhere.
    models: dict[tuple[str, str], dict[str, str]] = {}
    rightful = set()
    for mention, pointer in homes.pointers.items():
        home = homes.sure[mention]
        if pointer == home or homes.heirs.get(pointer) == home or pointer in homes.records[home].get("pointers", ()):
            rightful.add(mention)
            attributes = {key: value for key, value in homes.names[mention].attributes.items() if key in _POINTING}
            for scope in [mention.document] if is_local(pointer) else [mention.document, ""]:
                models.setdefault((home, scope), attributes)
    changes: Changes = {}
    for mention, home in homes.sure.items():
        if mention not in rightful:
            dropped = {key: "" for key in _POINTING if key in homes.names[mention].attributes}
            changes[mention] = dropped | (models.get((home, mention.document)) or models.get((home, ""), {}))
    return changes
