"""The edition's own `ref` and `key`, carried over to the names that belong with them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from annotator.register.homes import Homes, is_local
from annotator.text import Annotation, Ledger, Mention

_POINTING = ("ref", "key")


def with_edition_refs(ledger: Ledger, names: Iterable[Annotation]) -> list[Annotation]:
    """The names as an export should write them. No id is made up, and no guess of the program's is used."""
    names = list(names)
    changes = {label: _changes(Homes(ledger, label)) for label in {name.label for name in names} - {"date"}}
    return [
        replace(name, attributes={**name.attributes, **change})
        if (change := changes.get(name.label, {}).get(name.mention))
        else name
        for name in names
    ]


def _changes(homes: Homes) -> dict[Mention, Mapping[str, str]]:
    """A name that the user took from an entity of the edition loses that entity's pointer."""
    # For an entity, the attributes of one of its names: in each document, and under "" those that hold anywhere.
    models: dict[tuple[str, str], dict[str, str]] = {}
    rightful = set()
    for mention, pointer in homes.pointers.items():
        home = homes.sure[mention]
        if pointer == home or pointer in homes.records[home].get("pointers", ()):
            rightful.add(mention)
            attributes = {key: value for key, value in homes.names[mention].attributes.items() if key in _POINTING}
            for scope in [mention.document] if is_local(pointer) else [mention.document, ""]:
                models.setdefault((home, scope), attributes)
    changes: dict[Mention, Mapping[str, str]] = {}
    for mention, home in homes.sure.items():
        if mention not in rightful:
            dropped = {key: "" for key in _POINTING if key in homes.names[mention].attributes}
            changes[mention] = dropped | (models.get((home, mention.document)) or models.get((home, ""), {}))
    return changes
