"""Count how the words of each language are used in printed books.

python -m training.priors_usage CORPORA
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from annotator.classifiers.network import FORMAT, LEVELS
from annotator.features.corpus import Corpus, Text
from annotator.features.usage import usage_counts, usage_profile, word_keys
from annotator.files import resource
from training.teacher import SOURCES, volumes

# A word of fewer volumes is left out: it would make the teachers' passages look better known than a new text is.
LEAST_VOLUMES = 3
BATCH = 100


def usage_of(corpora: Path, language: str) -> tuple[np.ndarray, np.ndarray]:
    counts: dict[str, np.ndarray] = defaultdict(int)
    for source in SOURCES[language]:
        bodies = list(volumes(corpora, language, source))
        for first in range(0, len(bodies), BATCH):
            corpus = Corpus([Text(body, language) for body in bodies[first : first + BATCH]])
            spread = np.bincount(np.unique(corpus.word.astype(np.int64) * BATCH + corpus.document) // BATCH)
            for word, row in zip(corpus.words, np.c_[spread, usage_counts(corpus)], strict=True):
                counts[word] = counts[word] + row
    words = [word for word, row in counts.items() if row[0] >= LEAST_VOLUMES and word.isalpha()]
    keys, rows = np.unique(word_keys(words), return_index=True)
    profile = usage_profile(np.array([counts[word][1:] for word in words])[rows])
    return keys, np.asfortranarray((profile * LEVELS).round().astype(np.uint8))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    corpora = parser.parse_args().corpora
    arrays = {"format": FORMAT}
    for language in SOURCES:
        arrays[f"{language}_keys"], arrays[language] = usage_of(corpora, language)
        print(language, len(arrays[language]), "words", flush=True)
    np.savez_compressed(resource("priors", "usage.npz"), **arrays)


if __name__ == "__main__":
    main()
