from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array

from annotator.classifiers import network, vectors
from annotator.classifiers.boosting import boost
from annotator.classifiers.crf import BEGIN, INSIDE, forward_backward
from annotator.errors import AnnotatorError
from annotator.features.corpus import Corpus, Spans, Text


def test_the_chain_gives_each_span_the_probability_of_all_taggings_that_hold_it():
    rng = np.random.default_rng(0)
    scores, transitions = rng.normal(size=(8, 3)), rng.normal(size=(3, 3))
    scores[[0, -1]] = [20, -20, -20]
    taggings = np.array(list(product(range(3), repeat=8)))
    odds = np.exp(scores[np.arange(8), taggings].sum(1) + transitions[taggings[:, :-1], taggings[:, 1:]].sum(1))
    chain = forward_backward(scores, transitions)
    for first, stop in [(1, 2), (2, 4), (3, 7)]:
        inside = (taggings[:, first + 1 : stop] == INSIDE).all(1)
        holds = (taggings[:, first] == BEGIN) & inside & (taggings[:, stop] != INSIDE)
        found = chain.probabilities(Spans(np.array([first]), np.array([stop])))
        assert found[0] == pytest.approx(odds[holds].sum() / odds.sum(), rel=1e-3)


def test_no_seam_shows_between_the_stretches_of_a_long_text():
    rng = np.random.default_rng(1)
    chain = forward_backward(np.tile(rng.normal(size=(7, 3)), (40, 1)), rng.normal(size=(3, 3)))
    assert chain.begins[21:240] == pytest.approx(chain.begins[28:247], abs=0.01)


def test_boosting_gives_the_say_to_the_classifier_that_was_right():
    rng = np.random.default_rng(0)
    truth = rng.random(600) < 0.5
    right, random = np.where(truth, 2.0, -2.0), rng.normal(0, 2, 600)
    for opinions, best in (([right, random], 0), ([random, right], 1)):
        weights = boost(np.array(opinions), np.array([0.5, 0.5]), truth, np.ones(600))
        assert weights[best] > 0.8
        assert weights.sum() == pytest.approx(1)


def test_an_angle_is_that_to_the_other_reference_words():
    half = 0.5**0.5
    profiles = csr_array([[1, 0, 0], [0, 1, 0], [half, half, 0], [0, 0, 1], [1, 0, 0]])
    found = vectors.angles(profiles, np.array([True, True, False, False, False]))
    assert found == pytest.approx([90, 90, 0, 90, 45], abs=0.1)


@pytest.mark.parametrize(
    ("language", "text", "place", "person"),
    [
        (
            "de",
            "Am Morgen ritt Hans Obermüller mit seinem Knecht gen Quellendorff und blieb da.",
            "Quellendorff",
            "Hans Obermüller",
        ),
        (
            "en",
            "In the morning John Harbottle rode with his man to Quenningham and lay there.",
            "Quenningham",
            "John Harbottle",
        ),
        (
            "fr",
            "Il faisoit beau temps et les chevaux estoient bons, mais le chemin fut long et difficile. Nous arrivâmes "
            "le soir à Quervillé, où Pierre Gaudrillot nous attendoit depuis trois jours avec son valet.",
            "Quervillé",
            "Pierre Gaudrillot",
        ),
        (
            "nl",
            "Het was schoon weder ende die paerden waren goet, maer den wech viel lanck ende swaer. Des avonts "
            "quamen wij binnen Quellendam, daer Jan Quackernaet met sijn knecht drie dagen gewacht hadde.",
            "Quellendam",
            "Jan Quackernaet",
        ),
    ],
)
def test_the_prior_knows_names_that_are_in_no_dictionary(language, text, place, person):
    corpus = Corpus([Text(text, language)])
    reading = network.predict(corpus)
    for head, name in enumerate((place, person)):
        assert [corpus.written(*span) for span in zip(*reading.names(head, 0), strict=True)] == [name]


def test_the_network_reads_a_long_text_as_it_would_in_one_piece(monkeypatch):
    corpus = Corpus([Text("Von Ulm ritt Hans Fugger gen Augspurg. " * 10, "de")])
    whole = network.predict(corpus).edges
    monkeypatch.setattr(network, "_CHUNK", 7)
    assert network.predict(corpus).edges == pytest.approx(whole, abs=1e-3)


def test_a_prior_from_a_newer_release_is_refused_by_name(tmp_path, monkeypatch):
    np.savez(tmp_path / "network.npz", format=network.FORMAT + 1)
    monkeypatch.setattr(network, "resource", lambda *parts: tmp_path / parts[-1])
    with pytest.raises(AnnotatorError, match=r"network\.npz has format 2"):
        network.shipped.__wrapped__("network")
