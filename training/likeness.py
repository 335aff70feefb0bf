"""Learn resources/likeness from editions' registers: python -m training.likeness CORPORA_FOLDER"""

import argparse
import json
import lzma
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from annotator.files import resource, write_whole
from annotator.register.spellings.blocking import candidate_pairs
from annotator.register.spellings.inventory import SpellingInventory
from annotator.register.spellings.likeness import FORMAT, LikenessModel
from annotator.register.spellings.pair_features import features_of
from annotator.text import Document, Ledger, Mention, spelling

# The corpora that have ids and a licence that lets a shipped model learn from them.
CORPORA = ("stgallen-missives", "august-diary")
# Being more alike may never count against a pair. Left free, the weights cancel out in ways that fit two editions only.
SIGNS = dict.fromkeys(["frame edits", "other places"], (None, 0)) | dict.fromkeys(
    ["one phrase", "two phrases", "shorter", "longer", "one known"], (None, None)
)


class Edition(NamedTuple):
    ledger: Ledger
    mentions: dict[Mention, str]  # their spellings, in reading order
    ids: dict[str, str]  # the editors' commonest for each spelling


def read_edition(folder: Path, corpus: str, label: str) -> Edition:
    with lzma.open(folder / "entities" / f"{corpus}.jsonl.xz", "rt", encoding="utf-8") as lines:
        documents = {str(number): json.loads(line) for number, line in enumerate(lines)}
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


def learn(editions: Iterable[Edition], label: str) -> LikenessModel:
    rows, answers = [], []
    for edition in editions:
        inventory = SpellingInventory(edition.ledger, label, edition.mentions)
        pairs = candidate_pairs(inventory)
        columns = features_of(inventory, pairs)
        rows.append(np.stack(list(columns.values()), axis=1))
        answers.append(np.equal(*np.array([edition.ids[written] for written in inventory.spellings])[pairs]))
    values, same = np.concatenate(rows), np.concatenate(answers)
    means = values.mean(axis=0)
    centred = np.c_[values - means, np.ones(len(same))]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, penalised = centred @ weights, np.r_[weights[:-1], 0]
        cost = np.logaddexp(0, scores).sum() - scores @ same + penalised @ penalised / 2
        return cost, centred.T @ (expit(scores) - same) + penalised

    bounds = [SIGNS.get(name, (0, None)) for name in columns] + [(None, None)]
    *weights, bias = (
        minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x.round(3).tolist()
    )
    return LikenessModel(
        dict(zip(columns, weights, strict=True)), round(bias - means @ weights, 3), round(same.mean(), 4)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args().corpora
    models = {
        label: learn((read_edition(folder, corpus, label) for corpus in CORPORA), label)._asdict()
        for label in ("place", "person")
    }
    write_whole(resource("likeness", "weights.json"), json.dumps({"format": FORMAT, **models}, indent=1).encode())


if __name__ == "__main__":
    main()
