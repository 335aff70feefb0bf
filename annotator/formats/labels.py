"""The labels that other tools give to names, as ours."""

import re

from annotator.formats.tei.vocabulary import NARROW, SYNONYMS

_LABELS = SYNONYMS | NARROW | {"gpe": "place", "time": "date"}


def label_for(tag: str) -> str:
    """LOC and loc.adm.town are "place". A tag that is none of ours becomes a label of the user's own."""
    kind = tag.lower().partition(".")[0]
    return _LABELS.get(kind, kind)


def wikidata_link(identifier: str) -> dict[str, str]:
    return {"ref": f"http://www.wikidata.org/entity/{identifier}"} if re.fullmatch(r"Q\d+", identifier) else {}
