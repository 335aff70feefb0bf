"""The labels that other tools give to names, as ours."""

import re

from annotator.formats.tei.elements import NARROW, SYNONYMS

_LABELS = SYNONYMS | NARROW | {"gpe": "place", "time": "date"}
_ADDRESS = re.compile(r"https?://(?:[\w./?=&:~+,;()!*@-]|%[0-9A-Fa-f]{2})++(?:#[\w.-]*)?")


def label_for(tag: str) -> str:
    """Return our label for a tag, such as "place" for LOC or loc.adm.town. An unknown tag is its own label."""
    kind = tag.lower().partition(".")[0]
    return _LABELS.get(kind, kind)


def link_to(identifier: str) -> dict[str, str]:
    """The `ref` for a web address or a Wikidata id, and nothing for anything else."""
    if re.fullmatch(r"Q\d+", identifier):
        return {"ref": f"http://www.wikidata.org/entity/{identifier}"}
    return {"ref": identifier} if identifier.startswith("http") and _ADDRESS.fullmatch(identifier) else {}
