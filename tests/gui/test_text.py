from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtTest import QTest

from annotator.gui.controls.theme import THEMES
from annotator.gui.reading.offsets import Offsets, displayed
from annotator.gui.reading.panel import TextPanel

AWKWARD = st.text("ab 𝔄😀\r\n\u0364\u2028\u2029\ufeff\x00\x0c\ufdd0\ufffc\t", max_size=30)


@given(AWKWARD, AWKWARD)
def test_a_span_is_the_same_words_in_qt(qapp, before, after):
    text = f"{before}Ulm{after}"
    document, offsets = QTextDocument(), Offsets(text)
    document.setPlainText(displayed(text))
    cursor = QTextCursor(document)
    cursor.setPosition(offsets.to_qt(len(before)))
    cursor.setPosition(offsets.to_qt(len(before) + 3), QTextCursor.MoveMode.KeepAnchor)
    assert cursor.selectedText() == "Ulm"
    assert [offsets.from_qt(offsets.to_qt(point)) for point in range(len(text) + 1)] == list(range(len(text) + 1))


def test_a_book_in_one_paragraph_is_broken_without_moving_a_word():
    text = "Von Ulm gen Augſpurg. " * 5000
    assert displayed(text).replace("\n", " ") == text
    assert max(map(len, displayed(text).split("\n"))) < 6000


def test_selected_words_are_tagged(user, letter):
    user.open(letter).select(" Bad Kiſſingen ", 1)
    user.press("A")
    assert user.project.mentions("place") == [user.find("Bad Kiſſingen", 1)]


def test_a_click_on_a_mark_offers_to_change_it(user, letter):
    mention = user.open(letter).select("Fugger")
    user.press("A", "Esc")
    panel, [box] = user.workspace.panel(TextPanel), user.pane.boxes_on_screen(*mention[1:])
    QTest.mouseClick(user.pane.viewport(), Qt.MouseButton.LeftButton, pos=box.center().toPoint())
    user.wait(panel.bar.isVisible)
    QTest.mouseClick(panel.offers["untag"], Qt.MouseButton.LeftButton)
    assert user.project.ledger.decisions("place")[mention].state == "rejected"


def test_a_mark_is_relabelled_widened_and_forgotten(user, letter):
    user.open(letter).select("Fugger")
    user.press("A")
    user.select("Fugger ")
    user.ask("L", "2")
    user.select("Herrn Fugger")
    user.press("M")
    assert (user.confirmed("place"), user.confirmed("person")) == ([], ["Herrn Fugger"])
    user.press("U")
    assert user.confirmed("person") == []


def test_keys_lead_from_mark_to_mark_also_into_nested_ones(user, letter):
    inner = user.open(letter).select("Bamberg")
    user.press("A")
    outer = user.select("Bamberg gen Nürnberg")
    user.ask("L", "3")
    user.pane.select(inner.start, inner.start)
    visited = []
    for key in "NNP":
        user.press(key)
        visited.append(user.session.selection)
    assert visited == [outer, inner, outer]


def test_proposed_and_confirmed_differ_without_colour(user, letter):
    def paper_within(box):
        image = user.pane.viewport().grab(box.toRect()).toImage()
        pixels = [image.pixelColor(x, y).name() for x in range(image.width()) for y in range(image.height())]
        return pixels.count(THEMES["light"].paper) / len(pixels)

    mention = user.open(letter).find("Bamberg", 2)
    assert user.pane.marks.at(*mention[1:]).state == "proposed"
    [box] = user.pane.boxes_on_screen(*mention[1:])
    empty = paper_within(box)
    user.project.names.tag([mention], "place")
    assert paper_within(box) < 0.1 < 0.4 < empty


def test_copying_gives_the_source_and_not_the_display(user, letter):
    user.open(letter).session.show_document(user.project.add_text("note", "gen\r\nUlm", "de"))
    user.select("gen\r\nUlm")
    assert user.pane.createMimeDataFromSelection().text() == "gen\r\nUlm"


def test_go_to_a_page(user, franconia):
    page = user.open(franconia).session.document.pages[3]
    user.ask("Ctrl+G", lambda _: (user.type(page.number), user.press("Return")))
    assert page.start - 100 < user.pane.top() <= page.start


def test_long_lines_run_on_unless_the_sources_are_wanted(user, tmp_path):
    full = "Darnach zogen wir mit vielen Pferden vnd Wagen vber die Alb gen"
    (path := tmp_path / "print.txt").write_text(text := f"Von Ulm\n\n{full} Bam-\nberg. {full}\nCoburg.\n{full}\nUlm.")
    user.open(path)
    assert user.pane.toPlainText() == f"Von Ulm\n\n{full} Bam\u2060\u00adberg. {full} Coburg.\n{full} Ulm."
    user.select("Coburg")
    user.press("A", "Ctrl+Shift+W")
    assert (user.pane.toPlainText(), user.confirmed()) == (text, ["Coburg"])


@given(st.lists(st.sampled_from(["gen Ulm " * 4, "x" * 60, "-", " ", "\n", "\r\n", "Bern"])).map("".join))
def test_running_on_moves_no_letter(text):
    shown = displayed(text, flowing=True)
    assert all(ours == theirs for ours, theirs in zip(shown, text, strict=True) if theirs.isalpha())
