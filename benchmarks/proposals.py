"""Time a learning cycle beside the published one on `sklearn-crfsuite`, and check the estimate of the unfound.

python benchmarks/proposals.py CORPORA
"""

import argparse
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from common import BOOK_WORDS, REVIEWED_EDITIONS, cpu_seconds
from sklearn_crfsuite import CRF

from annotator.experiments.labelled import labelled_documents
from annotator.review import Review
from annotator.text import Document, Ledger, Mention, State

ANSWERS, ANSWERS_PER_CYCLE, ANSWERS_PER_ESTIMATE = 200, 20, 100
PASSAGE_TOKENS = 25


def book(path: Path) -> tuple[list[Document], set[Mention]]:
    """Return the first documents of a corpus, and the editors' places in them."""
    labelled = labelled_documents([path], BOOK_WORDS)
    places = {name.mention for document in labelled for name in document.names if name.label == "place"}
    return [replace(document, names=()) for document in labelled], places


def plain_crf(documents: list[Document], accepted: set[Mention]) -> Callable[[], None]:
    """Return the published cycle, with its features ready: train on the passages with a known name, then tag all."""
    tags = {(m.document, at): "I" if at > m.start else "B" for m in accepted for at in range(m.start, m.end)}
    features, labels = [], []
    for document in documents:
        tokens = list(re.finditer(r"\w+|\S", document.text))
        for first in range(0, len(tokens), PASSAGE_TOKENS):
            passage = tokens[first : first + PASSAGE_TOKENS]
            words = ["", "", *(token[0] for token in passage), "", ""]
            features.append(
                [
                    [f"p{words[at][:3].lower()}", *(f"s{words[at][-size:].lower()}" for size in (2, 3, 4))]
                    + [f"{step}{words[at + step].lower()}" for step in range(-2, 3)]
                    + [f"{step}T{words[at + step].istitle()}" for step in range(-2, 3)]
                    for at in range(2, len(words) - 2)
                ]
            )
            labels.append([tags.get((document.name, token.start()), "O") for token in passage])
    known = [index for index, passage in enumerate(labels) if "B" in passage]

    def cycle() -> None:
        model = CRF(c1=0.1, c2=0.1, max_iterations=100, all_possible_transitions=True)
        model.fit([features[index] for index in known], [labels[index] for index in known]).predict_marginals(features)

    return cycle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args().corpora / "entities"
    Review(Ledger([Document("warm-up", "Von Ulm gen Wien.", "de")]), "place").retrain()
    print("corpus          first cycle  cycle  plain CRF   unfound: estimated/true after 0, 100 and 200 answers")
    for name in REVIEWED_EDITIONS:
        documents, places = book(folder / f"{name}.jsonl.xz")
        review = Review(Ledger(documents), "place")
        first, estimates = cpu_seconds(review.retrain), []
        for answer in range(ANSWERS + 1):
            if answer % ANSWERS_PER_CYCLE == 0:
                cycle = cpu_seconds(review.retrain)
            accepted = {m for m, a in review.ledger.decisions("place").items() if a.state == State.ACCEPTED}
            if answer % ANSWERS_PER_ESTIMATE == 0:
                estimates.append(f"{review.progress().unfound}/{len(places - accepted)}")
            lines = set(review.next_card().mentions)
            review.decide(accept=sorted(lines & places), reject=sorted(lines - places))
        peer = cpu_seconds(plain_crf(documents, accepted))
        print(f"{name:16}{first:9.2f} s{cycle:5.2f} s{peer:9.2f} s   {'  '.join(estimates)}", flush=True)


if __name__ == "__main__":
    main()
