"""What each feature module and classifier adds: python -m benchmarks.modules CORPORA_FOLDER SUITE_FOLDER

SUITE_FOLDER holds the evaluation suite's historian.py, whose simulated reader does the reviewing.
"""

import argparse
import sys
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from annotator import Project
from annotator.features import modules
from annotator.review import Review, ReviewSettings
from benchmarks.common import BOOK_WORDS, REVIEWED_EDITIONS
from training.corpora import edition_path

OWN = "own"  # the places under a label of the user's own, for which the program has no prior and no dictionary
# Each column of the table is the mean of these runs: label, corpus and seed.
COLUMNS = (
    [("place", corpus, seed) for corpus in REVIEWED_EDITIONS for seed in (0, 1)],
    [("person", corpus, 0) for corpus in REVIEWED_EDITIONS[:3]],
    [("role", "hipe2020-de", 0), ("date", "ssrq-zurich", 0), ("date", "ssrq-fribourg", 0)],
    [(OWN, corpus, 0) for corpus in REVIEWED_EDITIONS],
)
OVERLAPPING = {
    "the three for context": ("composition", "cooccurrence", "distance"),
    "the three for the word": ("capitalisation", "ngrams", "similar_spellings"),
}
ACTIONS = 100


def variants() -> dict[str, ReviewSettings]:
    usual = ReviewSettings()
    found = {"the defaults": usual}
    for name in modules():
        switched = tuple(each for each in modules() if (each in usual.modules) != (each == name))
        found[f"{'without' if name in usual.modules else 'with'} {name}"] = replace(usual, modules=switched)
    for title, group in OVERLAPPING.items():
        found[f"without {title}"] = replace(usual, modules=tuple(each for each in usual.modules if each not in group))
    for name in usual.classifiers:
        found[f"without {name}"] = replace(usual, classifiers=tuple(each for each in usual.classifiers if each != name))
    return found | {f"{name} alone": replace(usual, classifiers=(name,)) for name in ("vectors", "crf")}


def reviewing_with(settings: ReviewSettings) -> AbstractContextManager[object]:
    """Return a context in which every project's review has these settings."""
    usual_review = Project.review

    def review(project: Project, label: str) -> Review:
        found = usual_review(project, label)
        found.settings = settings
        return found

    return patch.object(Project, "review", review)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("suite", type=Path)
    args = parser.parse_args()
    sys.path.append(str(args.suite))
    from historian import at, load_book, simulate

    load_book = cache(load_book)

    def f1(label: str, corpus: str, seed: int) -> float:
        path = edition_path(args.corpora, corpus)
        book, gold = load_book(path, "place" if label == OWN else label, BOOK_WORDS, seed)
        return at(simulate("product", book, gold, label, ACTIONS, seed)["curve"], ACTIONS, "f1")

    for title, settings in variants().items():
        with reviewing_with(settings):
            means = [fmean(f1(*run) for run in runs) for runs in COLUMNS]
        print(f"| {title} |", *(f"{mean:.1f} |" for mean in means), flush=True)


if __name__ == "__main__":
    main()
