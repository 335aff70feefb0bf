"""Parts of speech: from a spaCy pipeline where the user has one for the language, else from HanTa."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import entry_points

import numpy as np

from annotator.features.arrays import Ints, numbered
from annotator.features.contexters import Neighbour
from annotator.features.corpus import Corpus
from annotator.features.module import Module, Trait

_HANTA_MODELS = {"de": "morphmodel_ger.pgz", "en": "morphmodel_en.pgz", "nl": "morphmodel_dutch.pgz"}
_LONGEST_WORD = 24  # HanTa's time grows with the square of a word's length
_PASSAGE = 500

Tagger = Callable[[list[str]], list[str]]


def _spacy(name: str) -> Tagger:
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(name, exclude=["parser", "ner", "lemmatizer"])

    def tag(words: list[str]) -> list[str]:
        passages = (Doc(nlp.vocab, words[first : first + _PASSAGE]) for first in range(0, len(words), _PASSAGE))
        return [token.pos_ for passage in nlp.pipe(passages) for token in passage]

    return tag


def _hanta(model: str) -> Tagger:
    from HanTa.HanoverTagger import HanoverTagger

    tagger = HanoverTagger(model)

    def tag(words: list[str]) -> list[str]:
        # Once for each word, without its context: whole sentences take ten times as long.
        likeliest = {word: tagger.tag_word(word[-_LONGEST_WORD:])[:1] for word in set(words)}
        return [likeliest[word][0][0].partition("(")[0] if likeliest[word] else "" for word in words]

    return tag


@cache
def tagger_for(language: str) -> Tagger | None:
    pipelines = sorted(e.name for e in entry_points(group="spacy_models") if e.name.startswith(f"{language}_"))
    if pipelines:
        return _spacy(pipelines[0])
    return _hanta(_HANTA_MODELS[language]) if language in _HANTA_MODELS else None


def tags(corpus: Corpus) -> Ints:
    spelt = np.array(corpus.spellings, object)[corpus.spelling]
    spelt[corpus.capital] = [word.capitalize() for word in spelt[corpus.capital]]
    found = np.full(corpus.size, "", object)
    for index, language in enumerate(corpus.languages):
        if tag := tagger_for(language):
            these = (corpus.language == index) & ~corpus.border
            found[these] = tag(spelt[these].tolist())
    return np.where(found == "", -1, numbered(found)[1])


def part_of_speech(corpus: Corpus, window: list[Neighbour]) -> Iterator[Trait]:
    kinds = corpus.derived(tags)
    yield Trait("part of speech", kinds, weight=0.7)
    for neighbour in window:
        yield Trait(f"part of speech{neighbour.step}", neighbour.of(kinds), neighbour.side, 0.5)


MODULES = {"part_of_speech": Module("Parts of speech", part_of_speech)}
