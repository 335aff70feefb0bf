"""All that one learning cycle reads, apart from the ledger, so that another process can run it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from annotator import lexicons
from annotator.features.corpus import Text
from annotator.review.lessons import loaded_lessons
from annotator.review.settings import ReviewSettings
from annotator.text import Annotation, Document, Ledger, Markup, Mention, State
from annotator.text.ledger import REVIEWED

SETTINGS = "review settings"
REFERENCES = "reference terms"


@dataclass(frozen=True)
class Snapshot:
    """Use `dataclasses.replace` to try other settings or fewer decisions.

    `texts` begins with the project's documents, one for each of `stamps`; loaded lessons follow. `others` are
    the mentions accepted under other labels, and `dates` those of them that are dates. `dictionary` comes from
    `lexicons.user_names`.
    """

    label: str
    texts: Mapping[str, Text] = field(repr=False)
    stamps: tuple[int, ...] = field(repr=False)
    settings: ReviewSettings
    accepted: tuple[Mention, ...]
    rejected: tuple[Mention, ...]
    others: tuple[Mention, ...]
    reviewed: frozenset[str]
    dictionary: str = field(repr=False)
    added_terms: tuple[str, ...]
    removed_terms: tuple[str, ...]
    dates: tuple[Mention, ...] = ()


def stamps_of(ledger: Ledger) -> tuple[int, ...]:
    """Tells within one process whether scores still point into the same texts."""
    return tuple(hash((name, document.text)) for name, document in ledger.documents.items())


def settings_of(ledger: Ledger, label: str) -> ReviewSettings:
    return ReviewSettings.from_json(ledger.records(SETTINGS).get(label, {}))


def _text(document: Document) -> Text:
    names = tuple(Markup(name.mention.start, name.mention.end, name.label) for name in document.names)
    return Text(document.text, document.language, document.markup, names)


def take_snapshot(ledger: Ledger, label: str) -> Snapshot:
    lessons = loaded_lessons(ledger)
    decisions: list[Annotation] = [a for known in ledger.labels() for a in ledger.decisions(known).values()]
    decisions += [annotation for lesson in lessons for annotation in lesson.names]
    terms = ledger.records(REFERENCES).get(label, {})
    return Snapshot(
        label=label,
        texts={name: _text(document) for name, document in ledger.documents.items()}
        | {lesson.name: Text(lesson.text, lesson.language) for lesson in lessons},
        stamps=stamps_of(ledger),
        settings=settings_of(ledger, label),
        accepted=tuple(a.mention for a in decisions if a.label == label and a.state == State.ACCEPTED),
        rejected=tuple(a.mention for a in decisions if a.label == label and a.state == State.REJECTED),
        others=tuple(a.mention for a in decisions if a.label != label and a.state == State.ACCEPTED),
        dates=tuple(a.mention for a in decisions if a.label == "date" != label and a.state == State.ACCEPTED),
        reviewed=frozenset(ledger.records(REVIEWED)),
        dictionary=lexicons.user_names(ledger, label),
        added_terms=tuple(terms.get("added", ())),
        removed_terms=tuple(terms.get("removed", ())),
    )
