"""Learn resources/likeness from editions' registers: python -m training.likeness CORPORA_FOLDER"""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from annotator.files import write_whole
from annotator.register.spellings.blocking import candidate_pairs
from annotator.register.spellings.inventory import SpellingInventory
from annotator.register.spellings.likeness import FORMAT, LikenessModel
from annotator.register.spellings.pair_features import features_of
from annotator.text import Document, Ledger, Mention, spelling
from training.corpora import edition_path, read_records
from training.output import argument_parser, output_path

# The corpora that have ids and a licence that lets a shipped model learn from them.
TRAINING_EDITIONS = ("stgallen-missives", "august-diary")
# Being more alike may never count against a pair. Left free, the weights cancel out in ways that fit two editions only.
POSITIVE, NEGATIVE, FREE = (0, None), (None, 0), (None, None)
WEIGHT_BOUNDS = {
    **dict.fromkeys(["frame edits", "other places"], NEGATIVE),
    **dict.fromkeys(["one phrase", "two phrases", "shorter", "longer", "one known"], FREE),
}

Vector = NDArray[np.float64]


class Edition(NamedTuple):
    ledger: Ledger
    mentions: dict[Mention, str]  # their spellings, in reading order
    ids: dict[str, str]  # the editors' commonest for each spelling


def read_edition(corpora: Path, edition: str, label: str) -> Edition:
    """Return the texts of an edition, and those of its names of one label that have an id."""
    documents = {str(number): record for number, record in enumerate(read_records(edition_path(corpora, edition)))}
    ledger = Ledger(Document(name, each["text"], each["lang"]) for name, each in documents.items())
    refs = {
        Mention(name, entity["start"], entity["end"]): entity["ref"]
        for name, document in documents.items()
        for entity in document["entities"]
        if entity["label"] == label and entity.get("ref")
    }
    mentions = {mention: spelling(ledger.written(mention)) for mention in sorted(refs)}
    votes = Counter((written, refs[mention]) for mention, written in mentions.items())
    return Edition(ledger, mentions, dict(vote for vote, _ in reversed(votes.most_common())))


def fit(editions: Iterable[Edition], label: str) -> LikenessModel:
    """Fit a logistic regression, with an L2 penalty and bounded weights, on whether two spellings share an id."""
    rows, targets = [], []
    for edition in editions:
        inventory = SpellingInventory(edition.ledger, label, edition.mentions)
        pairs = candidate_pairs(inventory)
        columns = features_of(inventory, pairs)
        rows.append(np.stack(list(columns.values()), axis=1))
        ids = np.array([edition.ids[written] for written in inventory.spellings])
        targets.append(np.equal(*ids[pairs]))
    features, same = np.concatenate(rows), np.concatenate(targets)
    means = features.mean(axis=0)
    design = np.c_[features - means, np.ones(len(same))]  # the last weight is the bias

    def loss_and_gradient(weights: Vector) -> tuple[float, Vector]:
        logits, penalised = design @ weights, np.r_[weights[:-1], 0]
        log_loss = np.logaddexp(0, logits).sum() - logits @ same
        return log_loss + penalised @ penalised / 2, design.T @ (expit(logits) - same) + penalised

    bounds = [*(WEIGHT_BOUNDS.get(name, POSITIVE) for name in columns), FREE]
    best = minimize(loss_and_gradient, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds)
    *weights, centred_bias = best.x.round(3).tolist()
    bias = round(centred_bias - means @ weights, 3)
    return LikenessModel(dict(zip(columns, weights, strict=True)), bias, round(same.mean(), 4))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("corpora", type=Path)
    args = parser.parse_args()
    models = {
        label: fit((read_edition(args.corpora, edition, label) for edition in TRAINING_EDITIONS), label)._asdict()
        for label in ("place", "person")
    }
    path = output_path(args.out, "likeness", "weights.json")
    write_whole(path, json.dumps({"format": FORMAT, **models}, indent=1).encode())


if __name__ == "__main__":
    main()
