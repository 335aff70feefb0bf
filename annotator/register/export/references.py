"""The edition's own `ref` and `key`, carried over to the names that belong with them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from weakref import WeakKeyDictionary

from annotator.register.assignments import EntityAssignments, is_local
from annotator.text import Annotation, Ledger, Mention

_NewAttributes = dict[Mention, Mapping[str, str]]

_POINTING = ("ref", "key")
# By label, with the revision. A library is exported one document at a time, and each needs the whole register.
_CACHE: WeakKeyDictionary[Ledger, dict[str, tuple[int, _NewAttributes]]] = WeakKeyDictionary()


def with_edition_refs(ledger: Ledger, names: Iterable[Annotation]) -> list[Annotation]:
    """Return the names with the `ref` and `key` of their entities. No id is made up, and no guess is used."""
    return [_with_change(name, _current_changes(ledger, name.label)) for name in names]


def _with_change(name: Annotation, changes: _NewAttributes) -> Annotation:
    change = changes.get(name.mention)
    return replace(name, attributes={**name.attributes, **change}) if change and not name.pinned else name


def _current_changes(ledger: Ledger, label: str) -> _NewAttributes:
    known = _CACHE.setdefault(ledger, {})
    if label not in known or known[label][0] != ledger.revision:
        known[label] = ledger.revision, _changes(EntityAssignments(ledger, label))
    return known[label][1]


def _changes(assigned: EntityAssignments) -> _NewAttributes:
    """Return the attributes to set on each name that lacks its entity's pointer. "" takes away another entity's."""
    # For an entity, the attributes of one of its names: in each document, and under "" those that hold anywhere.
    examples: dict[tuple[str, str], dict[str, str]] = {}
    already_right = set()
    for mention, pointer in assigned.pointers.items():
        id = assigned.certain[mention]
        if id in (pointer, assigned.id_by_pointer.get(pointer)) or pointer in assigned.records[id].get("pointers", ()):
            already_right.add(mention)
            attributes = {key: value for key, value in assigned.names[mention].attributes.items() if key in _POINTING}
            for scope in [mention.document] if is_local(pointer) else [mention.document, ""]:
                examples.setdefault((id, scope), attributes)
    changes: _NewAttributes = {}
    for mention, id in assigned.certain.items():
        if mention not in already_right:
            dropped = {key: "" for key in _POINTING if key in assigned.names[mention].attributes}
            changes[mention] = dropped | (examples.get((id, mention.document)) or examples.get((id, ""), {}))
    return changes
