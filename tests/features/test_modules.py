import importlib
import sys
from types import SimpleNamespace

import pytest

from annotator.errors import AnnotatorError
from annotator.features import Contexter, modules, part_of_speech
from annotator.features.corpus import Corpus, Text
from annotator.review import Review, ReviewSettings
from annotator.text import Document, Ledger, Markup, Mention

TEXT = "Der Biſchoff zog von Wirtzburg gen Ochſenfurt / vnd der Graf ritt gen Würtzpurg."


def token(corpus, form):
    return corpus.form.tolist().index(corpus.forms.index(form))


def kinds(corpus, module, form, side="word"):
    traits = modules()[module].traits(corpus, Contexter().window(corpus))
    found = {(trait.name, int(trait.kinds[token(corpus, form)])) for trait in traits if trait.side == side}
    return {(name, kind) for name, kind in found if kind >= 0}


@pytest.mark.parametrize(
    ("contexter", "expected"),
    [
        (Contexter("words", "both", 2), ["von", "zog", "gen", "Ochſenfurt"]),
        (Contexter("words", "left", 6), ["von", "zog", "Biſchoff", "Der", "\0"]),
        (Contexter("words", "right", 1), ["gen"]),
        (Contexter("characters", "both", 4), ["von", "gen"]),
        (Contexter("characters", "left", 10), ["von", "zog", "Biſchoff"]),
    ],
)
def test_a_window_holds_what_its_contexter_says(contexter, expected):
    corpus = Corpus([Text("Ein anderer Brief", "de"), Text(TEXT, "de")])
    forms = [neighbour.of(corpus.form)[token(corpus, "Wirtzburg")] for neighbour in contexter.window(corpus)]
    assert [corpus.forms[form] for form in forms if form >= 0] == expected


@pytest.mark.parametrize("bad", [{"unit": "lines"}, {"side": "above"}, {"size": 0}, {"size": 11}])
def test_a_bad_contexter_is_refused_at_once(bad):
    with pytest.raises(AnnotatorError, match="choose"):
        Contexter(**bad)


@pytest.mark.parametrize(
    ("module", "side", "one", "alike", "unlike"),
    [
        ("composition", "left", "Ochſenfurt", "Würtzpurg", "Biſchoff"),
        ("distance", "left", "Ochſenfurt", "Würtzpurg", "Wirtzburg"),
        ("stop_words", "word", "vnd", "von", "Graf"),
        ("affixes", "word", "Wirtzburg", "Würtzpurg", "Ochſenfurt"),
        ("dictionaries", "word", "Biſchoff", "Graf", "vnd"),
        ("capitalisation", "word", "Wirtzburg", "Graf", "zog"),
        ("ngrams", "word", "Wirtzburg", "Würtzpurg", "Ochſenfurt"),
        ("similar_spellings", "word", "Wirtzburg", "Würtzpurg", "Ochſenfurt"),
        ("part_of_speech", "word", "zog", "ritt", "von"),
        ("markup", "word", "Wirtzburg", "Ochſenfurt", "Graf"),
    ],
)
def test_a_module_sorts_like_with_like(module, side, one, alike, unlike):
    corpus = Corpus([Text(TEXT, "de", markup=(Markup(21, 30, "hi"), Markup(35, 45, "hi")))])
    assert kinds(corpus, module, one, side) & kinds(corpus, module, alike, side)
    assert not kinds(corpus, module, one, side) & kinds(corpus, module, unlike, side)


def test_cooccurrence_needs_both_words():
    corpus = Corpus([Text("zog gen Ulm, zog gen Prag, ritt gen Wien", "de")])
    ulm, prag, wien = (kinds(corpus, "cooccurrence", form, "left") for form in ("Ulm", "Prag", "Wien"))
    assert ulm == prag != wien


def test_a_name_that_the_source_tagged_describes_its_neighbours_and_not_itself():
    corpus = Corpus([Text(TEXT, "de", names=(Markup(21, 30, "place"),))])
    assert kinds(corpus, "markup", "Ochſenfurt", "left")
    assert not any(kinds(corpus, "markup", "Wirtzburg", side) for side in ("left", "word", "right"))


def test_a_spacy_pipeline_is_preferred_where_one_is_installed(monkeypatch):
    monkeypatch.setattr(part_of_speech, "entry_points", lambda group: [SimpleNamespace(name="de_core_news_sm")])
    monkeypatch.setattr(part_of_speech, "_spacy", lambda name: name)
    assert part_of_speech.tagger_for.__wrapped__("de") == "de_core_news_sm"
    assert part_of_speech.tagger_for.__wrapped__("fi") is None


@pytest.fixture
def install(tmp_path, monkeypatch):
    def package(source):
        (tmp_path / "long_words.py").write_text(source)
        info = tmp_path / "long_words-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: long-words\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text("[annotator.feature_modules]\nlong_words = long_words:MODULE\n")
        monkeypatch.syspath_prepend(tmp_path)
        importlib.invalidate_caches()
        modules.cache_clear()

    yield package
    sys.modules.pop("long_words", None)
    modules.cache_clear()


LONG_WORDS = """
from annotator.features import Module, Trait

def traits(corpus, window):
    yield Trait("long", corpus.by_word(lambda word: len(word) > 8))

MODULE = Module("Long words", traits)
"""


@pytest.mark.parametrize("classifier", ["vectors", "crf"])
def test_another_package_adds_a_module_that_serves_both_classifiers(install, classifier):
    install(LONG_WORDS)
    long = [f"{a}{b}{a}lomerak" for a in "bdklmnprs" for b in "aiou"]
    text = " ".join(f"{word} mo ki {word[:3]} lu" for word in long)
    review = Review(Ledger([Document("d", text, "fi")]), "ship")
    review.settings = ReviewSettings(modules=("long_words",), classifiers=(classifier,))
    mentions = [Mention("d", text.index(word), text.index(word) + len(word)) for word in long]
    review.decide(accept=mentions[:30])
    assert {card.spelling for card in sorted(review.cards(), key=lambda card: -card.confidence)[:6]} == set(long[30:])


def test_a_broken_package_is_named(install):
    install("raise ImportError('no such thing')")
    with pytest.raises(AnnotatorError, match="long_words:MODULE could not be loaded"):
        modules()
