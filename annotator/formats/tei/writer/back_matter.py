"""What a source says of its tags beyond TEI's attributes, as entries after the body that the tags point to."""

import re
from collections.abc import Mapping

from annotator.formats.tei.writer.splicing import as_content, start_tag

# For persons and places, the element of each property that TEI has one for. The others become notes.
_NAME_PARTS = {"firstname": "forename", "lastname": "surname"}
_PARTS = {
    "person": {"name": "persName", "dateOfBirth": "birth", "dateOfDeath": "death", "occupation": "occupation"},
    "place": {"name": "placeName", "placeName": "placeName", "country": "country"},
}
_NOT_IN_A_NAME = re.compile(r"^(?=[^A-Za-z_])|[^A-Za-z0-9À-ÖØ-öø-ÿ_.-]")


class BackMatter:
    """Collects the entries for the `back` of a new file, and keeps its ids apart."""

    def __init__(self) -> None:
        self._ids: dict[tuple[object, ...], str] = {}
        self._taken: set[str] = set()
        self._entries: dict[str, list[str]] = {"person": [], "place": [], "": []}

    def take(self, id: str) -> bool:
        """Reserve an id for the file, and say whether it was taken before."""
        was_taken = id in self._taken
        self._taken.add(id)
        return was_taken

    def pointer(self, label: str, properties: Mapping[str, str], ref: str = "") -> dict[str, str]:
        """The attribute that leads to these properties. Tags that say the same share an entry."""
        key = label, ref, *sorted(properties.items())
        if key not in self._ids:
            self._ids[key] = id = f"tag.{len(self._ids) + 1}"
            write = _entry if label in _PARTS else _features
            self._entries[label if label in _PARTS else ""].append(write(id, label, properties))
        return {"corresp" if label in _PARTS else "ana": f"#{self._ids[key]}"}

    def back(self) -> str:
        """The `back` element on lines of its own, or nothing if there is no entry."""
        lines: list[str] = []
        for label, entries in self._entries.items():
            holder = f"list{label.title()}"
            lines += [f"<{holder}>", *entries, f"</{holder}>"] if label and entries else entries
        return "\n".join(["", "<back>", *lines, "</back>"]) if lines else ""


def _entry(id: str, label: str, properties: Mapping[str, str]) -> str:
    known, name_parts = _PARTS[label], _NAME_PARTS if label == "person" else {}
    name = " ".join(_element(part, properties[key]) for key, part in name_parts.items() if key in properties)
    parts = [_element(part, properties[key]) for key, part in known.items() if key in properties]
    rest = {key: value for key, value in properties.items() if key not in known and key not in name_parts}
    parts += [_element("note", value, type=_xml_name(key)) for key, value in rest.items()]
    whole_name = f"<persName>{name}</persName>" if name else ""
    return f'<{label} xml:id="{id}">{whole_name}{"".join(parts)}</{label}>'


def _features(id: str, label: str, properties: Mapping[str, str]) -> str:
    features = (f'<f name="{_xml_name(key)}">{_element("string", value)}</f>' for key, value in properties.items())
    return f'<fs xml:id="{id}" type="{_xml_name(label) or "name"}">{"".join(features)}</fs>'


def _element(name: str, text: str, **attributes: str) -> str:
    # These elements cannot all hold the `g` that stands for a control character.
    legible = re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text)
    return f"{start_tag(name, attributes)}{as_content(legible)}</{name}>"


def _xml_name(key: str) -> str:
    return _NOT_IN_A_NAME.sub("_", key)
