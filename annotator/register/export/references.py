"""The edition's own `ref` and `key`, carried over to the names that belong with them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from weakref import WeakKeyDictionary

from annotator.register.assignments import EntityAssignments, is_local
from annotator.register.register import Register
from annotator.text import Annotation, Mention
from annotator.text.merging import POINTERS

_NewAttributes = dict[Mention, Mapping[str, str]]

_ANY_DOCUMENT = ""
# A library is exported one document at a time, and each needs the whole register.
_CACHE: WeakKeyDictionary[EntityAssignments, _NewAttributes] = WeakKeyDictionary()


def with_edition_refs(register_of: Callable[[str], Register], names: Iterable[Annotation]) -> list[Annotation]:
    """Return the names with the `ref` and `key` of their entities. No id is made up, and no guess is used."""
    return [_with_pointer(name, register_of(name.label).assignments()) for name in names]


def _with_pointer(name: Annotation, assigned: EntityAssignments) -> Annotation:
    if assigned not in _CACHE:
        _CACHE[assigned] = _new_attributes(assigned)
    new = _CACHE[assigned].get(name.mention)
    return replace(name, attributes={**name.attributes, **new}) if new and not name.pinned else name


def _new_attributes(assigned: EntityAssignments) -> _NewAttributes:
    """Return the attributes to set on each name that lacks its entity's pointer. "" takes away another entity's."""
    # The attributes of a tag with each pointer, by the document in which they hold.
    examples: dict[tuple[str, str], Mapping[str, str]] = {}
    for mention, pointer in assigned.pointers.items():
        for scope in [mention.document] if is_local(pointer) else [mention.document, _ANY_DOCUMENT]:
            examples.setdefault((pointer, scope), assigned.names[mention].attributes)
    spelled = {(pointer, assigned.spellings[mention]) for mention, pointer in assigned.pointers.items()}
    corresp_is_id = _corresp_is_id(assigned)

    new: _NewAttributes = {}
    for mention, id in assigned.certain.items():
        pointers, old = assigned.pointers_of(id), assigned.names[mention].attributes
        if assigned.pointers.get(mention) not in pointers:
            # Of merged entries, that which has the name's spelling comes first.
            ranked = sorted(pointers, key=lambda each: (each, assigned.spellings[mention]) not in spelled)
            found = (examples.get((each, scope)) for each in ranked for scope in (mention.document, _ANY_DOCUMENT))
            example = next(filter(None, found), {})
            keys = (*POINTERS, "corresp") if corresp_is_id and mention in assigned.pointers else POINTERS
            new[mention] = {key: example.get(key, "") for key in keys if key in old or key in example}
    return new


def _corresp_is_id(assigned: EntityAssignments) -> bool:
    """Return whether `corresp` is a second id of the entry: mostly it comes again with the same pointer."""
    tags = ((pointer, assigned.names[each].attributes.get("corresp")) for each, pointer in assigned.pointers.items())
    pairs = Counter((pointer, corresp) for pointer, corresp in tags if corresp)
    return 2 * sum(count for count in pairs.values() if count > 1) > pairs.total()
