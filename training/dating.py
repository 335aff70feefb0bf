"""Rebuild resources/dating: python -m training.dating [CORPORA] [--languages en,de]."""

import argparse
import json
import lzma
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from annotator.dating.models.dating_model import SHIPPED_LANGUAGES, load_model
from annotator.dating.models.year_features import WEIGHTS_SHAPE
from annotator.dating.training.trainer import fit
from annotator.dating.training.training_volume import TrainingVolume

MODELS = Path(__file__).parent.parent / "resources" / "dating"
# Only those whose licence allows it. resources/dating/README.md credits them.
SOURCES = {
    "en": ("tudor", "eebo", "ecco", "evans", "philtrans", "docsouth-neh", "docsouth-fpn", "eltec", "nlsindia"),
    "de": ("ocrd", "gerdracor", "dingler", "dta"),
    "fr": ("gallica", "mazarinades", "roman18", "eltec"),
    "la": ("camena",),
}


def read_volumes(path: Path) -> list[dict[str, Any]]:
    """The records of one file of the corpora, each with its whole `text`."""
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [volume | {"text": f"{volume['front']}\n\n{volume['body']}"} for volume in map(json.loads, lines)]


def training_volumes(corpora: Path, language: str) -> Iterator[TrainingVolume]:
    for source in SOURCES[language]:
        for volume in read_volumes(corpora / "dating" / f"{language}-{source}.jsonl.xz"):
            if volume["split"] == "train":
                surname = (volume["author"] or "").split(",")[0]
                yield TrainingVolume.from_text(volume["text"], volume["year"], surname, source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?", default=os.environ.get("ANNOTATOR_CORPORA"))
    parser.add_argument("--languages", default=",".join(SHIPPED_LANGUAGES))
    arguments = parser.parse_args()
    if not arguments.corpora:
        parser.error("name the folder of corpora, or set ANNOTATOR_CORPORA")
    for language in arguments.languages.split(","):
        # English has the most title pages, so the others start from how it weighs them.
        prior = np.zeros(WEIGHTS_SHAPE, np.float32) if language == "en" else load_model(MODELS / "en.npz").weights
        model = fit(list(training_volumes(arguments.corpora, language)), prior, portable=True)
        model.save(MODELS / f"{language}.npz")
        print(language, model.quality, flush=True)


if __name__ == "__main__":
    main()
