"""Ask the word vectors of spaCy's models what each word is: a place, a person or neither.

python -m training.priors_words
"""

import numpy as np
import spacy
from sklearn.linear_model import LogisticRegression

from annotator.classifiers.network import FORMAT, LEVELS, looked_up, shipped
from annotator.features.usage import word_keys
from annotator.files import resource
from annotator.lexicons import lexicon
from annotator.text import fold

MODELS = {"de": "de_core_news_lg", "en": "en_core_web_lg", "fr": "fr_core_news_md"}
SMALL_WORDS = 80_000  # of words in lower case, only those among the commonest
PLACE, PERSON, NEITHER = range(3)


def examples(words: list[str], language: str, mostly_small: np.ndarray) -> np.ndarray:
    """The class of each capitalised word on which the lexicons and the printed books agree, and otherwise -1."""
    usage = looked_up(shipped("usage"), language, words)
    _, capitals, capital_share, _, after_article, after_title, *_ = usage.T
    place, given, surname = (
        np.array([lexicon(k).get(w, 0) for w in words]) for k in ("place", "given_name", "surname")
    )
    common = usage.any(axis=1) & (capital_share < 0.3) | (language == "de") & (after_article > 0.25) & (capitals > 0.15)
    person = (given + surname > 0) | (after_title > 0.25)
    claims = np.array([place > 0.25, person, common | mostly_small])
    return np.where(claims.sum(axis=0) == 1, claims.argmax(axis=0), -1)


def table(language: str) -> tuple[np.ndarray, np.ndarray]:
    """Keys, and for each: a place, a person, known at all, commoner in lower case."""
    vocabulary = spacy.load(MODELS[language], enable=[]).vocab
    capital: dict[str, int] = {}
    small: dict[str, int] = {}
    for rank, key in enumerate(vocabulary.vectors.key2row):  # commonest first
        written = vocabulary.strings[key]
        if written.isalpha() and len(written) > 2 and written.istitle():
            capital.setdefault(fold(written), rank)
        elif written.isalpha() and written.islower() and rank < SMALL_WORDS:
            small.setdefault(fold(written), rank)
    vectors = vocabulary.vectors.data[np.array(list(vocabulary.vectors.key2row.values()))[list(capital.values())]]
    vectors *= 3 / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    words = list(capital | small)
    mostly_small = np.array([small.get(word, np.inf) < capital.get(word, np.inf) for word in words])
    classes = examples(list(capital), language, mostly_small[: len(capital)])
    probe = LogisticRegression(class_weight="balanced", max_iter=200).fit(vectors[classes >= 0], classes[classes >= 0])
    rows = np.zeros((len(words), 4))
    rows[: len(capital), :2] = probe.predict_proba(vectors)[:, [PLACE, PERSON]]
    rows[:, 2] = 1
    rows[:, 3] = mostly_small
    keys, kept = np.unique(word_keys(words), return_index=True)
    coarse = (rows[kept] * LEVELS / 3).round() * 3
    return keys, np.asfortranarray(coarse.astype(np.uint8))


def main() -> None:
    arrays = {"format": FORMAT}
    for language in MODELS:
        arrays[f"{language}_keys"], arrays[language] = table(language)
        print(language, len(arrays[language]), "words", flush=True)
    np.savez_compressed(resource("priors", "words.npz"), **arrays)


if __name__ == "__main__":
    main()
