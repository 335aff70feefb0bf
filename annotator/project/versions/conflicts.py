"""Names on which a new version of a file and the user disagree. Until the user decides, the file's version stands."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from annotator.project.storage.log import annotation_of, mentions_in, stored_form
from annotator.project.storage.topics import CONFLICT
from annotator.text import Annotation, Change, Ledger, Mention, State, one_line
from annotator.text.ledger import READING
from annotator.text.merging import as_decisions


class Cause(StrEnum):
    BOTH_CHANGED = "you and the file differ"
    WORDS_CHANGED = "its words have changed"
    UNCLEAR = "the file may have been edited from your export"


@dataclass(frozen=True)
class Conflict:
    """`mine` and `theirs` describe the user's version of the name at `mention`, and the one that stands."""

    key: str
    mention: Mention
    label: str
    cause: str
    mine: str
    theirs: str


def describe_name(name: Annotation | None, text: str, *more: str) -> str:
    """A name in one line, such as: place “Ulm” ref="#u"."""
    if not name:
        return "no tag"
    attributes = (f'{key}="{value}"' for key, value in name.attributes.items() if value)
    words = one_line(text[name.mention.start : name.mention.end])
    return " ".join(filter(None, [name.label, f"“{words}”", *attributes, *more]))


def conflict_record(
    standing: Annotation,
    mine: Annotation | None,
    reading: Mapping[str, Any] | None,
    cause: Cause,
    shown: str,
    is_gone: bool = False,
) -> dict[tuple[str, str], Any]:
    """`mine` and `reading` are what the user gets back by keeping their version. `shown` describes it.

    `standing` is the name that stands, or with `is_gone` where it was.
    """
    mentions = {"standing": list(standing.mention), "mine": list((mine or standing).mention)}
    # Only the attributes in dispute are kept, since later versions may change the others.
    decision = mine and [mine.label, stored_form(mine if is_gone else _over_and_above(mine, standing))]
    record = {
        "mentions": mentions,
        "label": standing.label,
        "decision": decision,
        "reading": reading,
        "cause": cause,
        "shown": shown,
    }
    return {(CONFLICT, secrets.token_hex(6)): record}


def conflicts_in(ledger: Ledger) -> list[Conflict]:
    """In reading order."""
    found = (
        Conflict(
            key,
            at,
            record["label"],
            record["cause"],
            record["shown"],
            describe_name(_standing(ledger, record), ledger.document(at.document).text),
        )
        for key, record in ledger.records(CONFLICT).items()
        for at in [mentions_in(record)["standing"]]
    )
    return sorted(found, key=lambda conflict: conflict.mention)


def settle(ledger: Ledger, conflicts: Iterable[Conflict], keep_mine: bool) -> None:
    """End the conflicts as one undo step, with the user's version or with the one that stands."""
    stored = ledger.records(CONFLICT)
    keys = [conflict.key for conflict in conflicts if conflict.key in stored]
    decide: list[Annotation] = []
    records: dict[tuple[str, str], Any] = {(CONFLICT, key): None for key in keys}
    readings = {mentions_in(record)["date"]: key for key, record in ledger.records(READING).items()}
    for key in keys if keep_mine else ():
        record, mentions = stored[key], mentions_in(stored[key])
        standing = _standing(ledger, record)
        mine = record["decision"] and annotation_of([*mentions["mine"], record["decision"][0]], record["decision"][1])
        if mine and standing:
            mine = replace(mine, attributes={**standing.attributes, **mine.attributes})
        decide += as_decisions(mine, standing)
        if reading := record["reading"]:
            records[READING, readings.get(mentions["mine"], key)] = reading | {
                "mentions": {"date": list(mentions["mine"])}
            }
    kept = "your version" if keep_mine else "the file's version"
    ledger.commit(Change(f"Keep {kept} of {len(keys):,} name{'s' * (len(keys) != 1)}", decide, records=records))


def _standing(ledger: Ledger, record: Mapping[str, Any]) -> Annotation | None:
    name = ledger.decisions(record["label"]).get(mentions_in(record)["standing"])
    return name if name and name.state == State.ACCEPTED else None


def _over_and_above(name: Annotation, other: Annotation) -> Annotation:
    """`name` with only the attributes in which it differs from `other`."""
    return replace(
        name, attributes={key: value for key, value in name.attributes.items() if other.attributes.get(key) != value}
    )
