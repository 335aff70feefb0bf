import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QCheckBox

from annotator import Project
from annotator.gui.controls.tables import TableView
from annotator.gui.reading.panel import TextPanel
from annotator.gui.shell.launch import start
from annotator.gui.shell.startup_preview import StartupPreview
from annotator.project import list_backups


def launch(user, path=None):
    """Gives the passage that is shown first."""
    user.window.close()
    user.window.deleteLater()
    user.app = start(path)
    passage = user.window.findChild(StartupPreview).toPlainText()
    user.settle()
    user.wait(lambda: not any(preview.isVisible() for preview in user.window.findChildren(StartupPreview)))
    return passage


def test_a_passage_is_painted_before_the_features_are_loaded(letter):
    script = """
import os, sys
from PySide6.QtWidgets import QPlainTextEdit
from annotator.cli import main
def tell(text, _):
    loaded = {"annotator.gui.features", "annotator.project", "numpy"} & set(sys.modules)
    print(text.toPlainText()[:12], loaded, flush=True)
    os._exit(0)
QPlainTextEdit.paintEvent = tell
main()
"""
    told = subprocess.run([sys.executable, "-X", "utf8", "-c", script, letter], capture_output=True, check=True)
    assert told.stdout.decode().strip() == "𝔄m Montag ſi set()"


def test_launching_on_a_bad_file_says_why(user, tmp_path):
    assert launch(user, tmp_path / "gone.txt") == ""
    assert "gone.txt" in user.notice


def test_the_first_launch_shows_the_sample_and_the_next_what_was_left(user, franconia):
    assert "Franck" in launch(user)
    assert user.project.documents == ["franconia"]

    user.open(franconia).ask("Ctrl+L", "2")
    user.press("Ctrl++")
    user.pane.scroll_to(5000)
    path, top = user.project.path, user.pane.top()
    assert launch(user)[:50] == user.project.text("franconia")[top : top + 50]
    assert (user.project.path, user.session.label, user.pane.font().pointSize()) == (path, "person", 16)
    assert abs(user.pane.top() - top) < 100


@pytest.mark.parametrize("content", [None, b"", b"\x89PNG\r\n\x1a\n\0\0\0", b"<TEI><text><p>Ulm</text></TEI>"])
def test_a_bad_file_gets_one_sentence_and_the_project_stays(user, letter, tmp_path, content):
    bad = tmp_path / "bad.xml"
    if content is not None:
        bad.write_bytes(content)
    user.open(letter).open(bad)
    assert "bad.xml" in user.notice
    assert "\n" not in user.notice
    assert user.project.documents == ["letter"]


def test_a_changed_source_is_said_and_taken_only_when_asked(user, letter, kent):
    user.open(letter)
    for written in ("Nürnberg", "Fortuna"):
        user.select(written)
        user.press("A")
    user.open(kent)
    letter.write_bytes(b"Vorrede. " + letter.read_bytes().replace(b" Fortuna", b""))
    user.open(letter).wait(lambda: "has changed" in user.notice)
    assert user.confirmed() == ["Nürnberg", "Fortuna"]

    user.ask("F8", "1")
    user.settle()
    assert user.pane.toPlainText().startswith("Vorrede.")
    assert user.confirmed() == ["Nürnberg"]
    listed = []
    user.ask("F8", "1", lambda form: (listed.extend(form.findChild(TableView).rows), form.close()))
    assert [lost.written for lost in listed] == ["Fortuna"]
    user.ask("Shift+F5", "Return")
    assert user.project.sources.unmoved("letter")
    user.ask("Shift+F5", lambda form: form.buttons.buttons()[-1].click())
    assert not user.project.sources.unmoved("letter")
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.confirmed() == ["Nürnberg", "Fortuna"]


def test_a_folder_opens_as_one_project_without_its_bad_files(user, letter, kent, tmp_path):
    (tmp_path / "empty.txt").touch()
    user.open(tmp_path)
    assert user.project.documents == ["kent", "letter"]
    assert "empty.txt" in user.notice
    user.session.show_document("kent")
    user.press("Ctrl+PgDown", "Ctrl+Shift+R")
    assert user.project.is_reviewed("letter")
    assert all(line.mention.document == "kent" for line in user.card.lines.lines)
    user.press("Ctrl+Shift+Del")
    (tmp_path / "note.txt").write_text("Wir ritten gen Ulm.")
    assert user.open(tmp_path).project.documents == ["kent", "note"]


def test_a_dropped_file_is_added(user, letter, kent):
    user.open(letter)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(kent)])
    drop = QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    user.window.dropEvent(drop)
    user.ask("Shift", "2")
    user.settle()
    assert user.project.documents == ["letter", "kent"]


def test_a_recent_project_opens_again(user, letter, kent):
    user.open(letter).open(kent).ask("Ctrl+R", "2")
    user.settle()
    assert user.window.windowTitle().startswith("letter.txt")


def test_language_and_encoding_are_changed(user, tmp_path):
    (path := tmp_path / "cesta.txt").write_bytes("Jeli jsme do Plzně a potom do Třeboně.".encode("cp1250"))
    user.open(path).ask("Ctrl+U", user.choosing("Windows-1250 (Central European)"))
    user.settle()
    user.ask("Ctrl+Shift+L", user.choosing("Polish"))
    assert "Třeboně" in user.pane.toPlainText()
    assert user.session.document.language == "pl"


def test_layers_are_chosen(user, tmp_path):
    def tick_all(form):
        for box in form.findChildren(QCheckBox):
            box.setChecked(True)
        form.accept()

    (path := tmp_path / "draft.xml").write_text("<TEI><text><body><p>gen <del>Ulm</del> Aalen</p></body></text></TEI>")
    assert "Ulm" not in user.open(path).pane.toPlainText()
    user.ask("Ctrl+Shift+Y", tick_all)
    user.settle()
    assert "Ulm" in user.pane.toPlainText()


def test_a_damaged_project_is_restored_from_its_backup(user, letter, kent):
    user.open(letter).press("A")
    path, confirmed = user.project.path, user.confirmed()
    user.project.back_up()
    user.open(kent)
    path.write_bytes(b"ruined" * 1000)
    user.open(letter)
    assert list_backups(path)
    user.ask("F8", "1", "Return")
    user.settle()
    assert user.confirmed() == confirmed


def test_decisions_of_another_window_appear(user, letter):
    mention = user.open(letter).find("Fugger")
    with Project.open(user.project.path) as other:
        other.names.tag([mention], "person")
    user.wait(lambda: (mark := user.pane.marks.at(*mention[1:])) and mark.label == "person")


def test_a_copy_opens_without_the_source(user, letter, tmp_path):
    user.open(letter).press("A")
    confirmed = user.confirmed()
    user.ask("Ctrl+Shift+S", tmp_path / "copy.annot")
    user.settle()
    letter.unlink()
    assert user.open(tmp_path / "copy.annot").confirmed() == confirmed
    assert user.project.path.name == "copy.annot"


def test_text_that_stands_in_other_files_is_missed_above_the_text(user, letter, tmp_path):
    (path := tmp_path / "book.xml").write_text('<TEI><text><p>gen Ulm</p><include href="two.xml"/></text></TEI>')
    warning = user.open(path).workspace.panel(TextPanel).warning
    assert warning.isVisible() and "two.xml" in warning.text()
    user.app.opener.add([letter])
    user.settle()
    assert not warning.isVisible()


def test_quitting_closes_the_window_and_the_project(user, letter):
    user.open(letter).press("Ctrl+Q")
    assert not user.window.isVisible()
    assert not user.app.switcher.has_project
