"""A slow scorer, as another package would add it. It favours words with a q, and notes each text that it reads."""

import time
from pathlib import Path

import numpy as np

from annotator.classifiers import Model, Scorer
from annotator.features.corpus import Spans

LOG, BRAKE = (Path(__file__).with_name(name) for name in ("read.log", "brake"))


def read(text, progress):
    progress(1, 2)
    while BRAKE.exists():
        time.sleep(0.01)
    with LOG.open("a", encoding="utf-8") as log:
        print(text.text, file=log)
    return np.array([offset for offset, letter in enumerate(text.text) if letter == "q"], int)


def fit(task, guess, outputs):
    offsets = np.concatenate([origin + output for origin, output in zip(task.corpus.origins, outputs, strict=False)])
    words = Spans.union([task.corpus.spans_at(offsets, offsets + 1)])
    return Model(lambda candidates: np.where(candidates.among(words), 7.0, -7.0), "has a q", words)


SLOW = Scorer("Words with a q", fit, weight=3.0, read=read)
FAULTY = Scorer("One number for all", lambda task, guess: Model(lambda candidates: np.zeros(1)))
