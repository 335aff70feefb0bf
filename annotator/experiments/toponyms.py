"""Figures 3 to 5 of the toponym paper: what each combination of feature modules finds, and what each cycle adds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from annotator.errors import AnnotatorError
from annotator.experiments.report import Report
from annotator.features import modules
from annotator.progress import Progress, unwatched
from annotator.review import Review, ReviewSettings
from annotator.text import Document, Ledger, Mention, spelling

PAPERS_BEST = ("cooccurrence", "part_of_speech", "markup")

_HEADER = ("precision %", "recall %", "F1", "distinct names", "total mentions")


class DetectionScores(NamedTuple):
    """Scores of the names found beyond the reference terms. `names` and `mentions` count only the right ones."""

    precision: float
    recall: float
    f1: float
    names: int
    mentions: int


class HiddenNamesTask:
    """A text whose names are hidden, but for those of the `known` commonest spellings: the reference terms."""

    def __init__(self, documents: Sequence[Document], label: str, known: int) -> None:
        self.label = label
        self._documents = [
            replace(document, names=tuple(name for name in document.names if name.label != label))
            for document in documents
        ]
        self._gold = {
            name.mention: spelling(document.text[name.mention.start : name.mention.end])
            for document in documents
            for name in document.names
            if name.label == label
        }
        self.reference_terms = [written for written, _ in Counter(self._gold.values()).most_common(known)]
        self._known = {mention for mention, written in self._gold.items() if written in self.reference_terms}
        self.hidden = self._gold.keys() - self._known
        if not self.hidden:
            raise AnnotatorError(
                f"The text has {len(self.reference_terms)} spellings labelled {label}, which leaves none to find; "
                "give a text with more names, another label, or fewer known names."
            )

    def cycles(self, settings: ReviewSettings, cards: int) -> Iterator[DetectionScores]:
        """Yield the scores after each cycle. Between two, a reader who knows the labels answers the best `cards`."""
        review = Review(Ledger(self._documents), self.label)
        review.settings = settings
        review.decide(accept=sorted(self._known))
        confirmed: set[Mention] = set()
        while True:
            review.retrain()
            shown = {mention for card in islice(review.cards(), cards) for mention in card.mentions}
            yield self._scores(confirmed | shown | {proposal.mention for proposal in review.proposals()})
            review.decide(accept=sorted(shown & self.hidden), reject=sorted(shown - self.hidden))
            confirmed |= shown & self.hidden

    def _scores(self, found: set[Mention]) -> DetectionScores:
        right = found & self.hidden
        return DetectionScores(
            precision=100 * len(right) / max(1, len(found)),
            recall=100 * len(right) / len(self.hidden),
            f1=200 * len(right) / (len(found) + len(self.hidden)),
            names=len({self._gold[mention] for mention in right}),
            mentions=len(right),
        )


def usual_combinations() -> dict[str, tuple[str, ...]]:
    """The combinations of feature modules that are tried by default, by their titles."""
    every = tuple(modules())
    return {
        **{f"only {name}": (name,) for name in every},
        **{f"all but {name}": tuple(other for other in every if other != name) for name in every},
        "the paper's best": PAPERS_BEST,
        "all": every,
    }


def evaluate(
    task: HiddenNamesTask,
    combinations: Mapping[str, tuple[str, ...]],
    classifiers: tuple[str, ...],
    cycles: int,
    cards: int,
    report: Report,
    progress: Progress = unwatched,
) -> None:
    """Score each combination after one cycle, and the best over all `cycles`. Writes both into the report."""
    settings = {
        title: ReviewSettings(modules=chosen, classifiers=classifiers) for title, chosen in combinations.items()
    }
    report.paragraph(
        f"Classifiers: {', '.join(classifiers)}. The {len(task.reference_terms)} commonest spellings were given, and "
        f"{len(task.hidden):,} mentions were left to find. Found is what is confirmed, more likely than not, or on "
        f"the next {cards} cards. Only exact spans count."
    )
    steps = len(settings) + cycles
    first_cycles: dict[str, DetectionScores] = {}
    for title, tried in settings.items():
        progress(len(first_cycles), steps)
        first_cycles[title] = next(task.cycles(tried, cards))
    _report_combinations(first_cycles, report)
    best = max(first_cycles, key=lambda title: first_cycles[title].f1)
    curve = []
    for scores in islice(task.cycles(settings[best], cards), cycles):
        curve.append(scores)
        progress(len(first_cycles) + len(curve), steps)
    report.paragraph(f"The cycles use the best of these ({best}). Between two cycles those cards are answered.")
    _report_cycles(curve, report)


def _report_combinations(first_cycles: Mapping[str, DetectionScores], report: Report) -> None:
    title = "Names found by each combination of feature modules"
    report.table("modules", title, ["modules", *_HEADER], [[name, *scores] for name, scores in first_cycles.items()])
    report.bars("modules", title, list(first_cycles), _counts(list(first_cycles.values())), "found")


def _report_cycles(curve: Sequence[DetectionScores], report: Report) -> None:
    title, numbers = "Names found after each learning cycle", range(1, len(curve) + 1)
    report.table("cycles", title, ["cycle", *_HEADER], [[number, *row] for number, row in enumerate(curve, 1)])
    with report.plot("cycles", title) as axes:
        for name, counts in _counts(curve).items():
            axes.plot(numbers, counts, marker="o", label=name)
        axes.set(xlabel="cycle", ylabel="found", xticks=numbers, ylim=(0, None))


def _counts(rows: Sequence[DetectionScores]) -> dict[str, list[int]]:
    return {"total mentions": [row.mentions for row in rows], "distinct names": [row.names for row in rows]}
