import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.text.alignment import carry


def follow(old, new, words, occurrence=0):
    start = [index for index in range(len(old)) if old.startswith(words, index)][occurrence]
    return carry(old, new, [(start, start + len(words))]).get((start, start + len(words)))


def test_a_span_moves_with_its_words():
    assert follow("zu Neu Ulm hin", "Wir zogen zu Neu\n  Ulm hin", "Neu Ulm") == (13, 22)
    assert follow("die Ulmer Bürger", "alle Ulmer", "Ulm") == (5, 8)


def test_a_word_is_the_same_however_it_is_broken_or_encoded():
    assert follow("gen Jeruſa-\nlem hin", "gen Jerusalem hin", "Jeruſa-\nlem") == (4, 13)
    assert follow("die Zu\u0308ri-\ncher Bürger", "die Züricher Bürger", "Zu\u0308ri-\nch") == (4, 10)
    assert follow("S. Galler Land", "Das S. Gal-\nler Land", "S. Gal") == (4, 10)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("wir zogen gen [Wirtzbnrg] hinein", "Darnach wir zogen gen [Wirtzburg] hinein"),
        ("zu [Ulm] hin", "zu [Vlm] hin"),
        ("[Wirtzbnrg]", "[Wirtzburg]"),
        ("zogen gcn [Wirtzbnrg] hinoin vnd", "zogen gen [Wirtzburg] hinein vnd"),
        ("zu [Wirtz burg] hin", "zu [Wirtzburg] hin"),
        ("an [Hans Fngger von Ulm] hin", "an [Hans Fugger von Ulm] hin"),
        ("die [Wirtzbnrg]er Bürger", "die [Wirtzburg]er Bürger"),
        ("Anno [15B2] kam", "Anno [1582] kam"),
    ],
)
def test_a_corrected_word_keeps_its_span(old, new):
    (old, before), (new, after) = (
        (text.replace("[", "").replace("]", ""), (text.index("["), text.index("]") - 1)) for text in (old, new)
    )
    assert carry(old, new, [before]) == {before: after}


def test_changed_or_deleted_words_are_not_carried():
    assert follow("zu Ulm hin", "zu Bern hin", "Ulm") is None
    assert follow("zu Bamberg hin", "zu Hamburg hin", "Bamberg") is None
    assert follow("am 3. Mai 1582 früh", "am 3. Mai 1583 früh", "3. Mai 1582") is None
    assert follow("zu Ulm Ulme hin", "zu Ulme hin", "Ulm") is None
    assert follow("zu Ulm hin", "zu Ulmen hin", "Ulm") is None
    assert follow("zu Neu Ulm hin", "zu Neu bei Ulm hin", "Neu Ulm") is None


def test_a_namesake_does_not_inherit():
    old, new = "He took a Bath at noon. She rode to Bath that day.", "She rode to Bath that day."
    assert (follow(old, new, "Bath"), follow(old, new, "Bath", 1)) == (None, (12, 16))


def test_a_moved_paragraph_keeps_its_spans():
    first, second = "Von Ulm zogen wir über die Alb.", "Am dritten Tag kamen wir gen Bern hinein."
    new = f"{second}\n\n{first}"
    assert [new[slice(*follow(f"{first}\n\n{second}", new, name))] for name in ("Ulm", "Bern")] == ["Ulm", "Bern"]


def test_a_long_text_that_repeats_itself():
    old = "Item gen Ulm zwei Gulden fuer Wein und Brot. " * 1000
    assert carry(old, f"Anno 1600. {old} Summa", [(22509, 22512)]) == {(22509, 22512): (22520, 22523)}


@given(st.integers())
def test_words_that_survive_edits_are_found_at_their_own_place(seed):
    dice = random.Random(seed)
    words = [f"w{dice.randrange(900):03}" for _ in range(200)]
    kept = [index for index in range(200) if dice.random() > 0.1]
    carried = carry(" ".join(words), " ".join(words[index] for index in kept), [(5 * i, 5 * i + 4) for i in kept])
    right = sum(carried.get((5 * old, 5 * old + 4)) == (5 * new, 5 * new + 4) for new, old in enumerate(kept))
    assert right >= len(kept) - 2


def test_a_name_is_found_where_its_neighbours_were_parted_or_joined():
    old, new = "genUlm vndMemmingen zu", "gen Ulm vnd Memmingen zu"
    assert carry(old, new, [(3, 6), (10, 19)]) == {(3, 6): (4, 7), (10, 19): (12, 21)}
    assert carry("wir zogen von Ulm weiter", "wir zogen von Ulmenbach aus fort", [(14, 17)]) == {}
