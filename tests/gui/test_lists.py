from PySide6.QtCore import Qt

from annotator.gui.lists.history import HistoryPanel
from annotator.gui.lists.names import NamesPanel
from annotator.gui.lists.search import SearchPanel
from annotator.gui.tables import Column, Table


def test_hits_in_any_spelling_are_tagged_as_one_step(user, letter):
    user.open(letter).press("Ctrl+F")
    user.type("bad kisingen")
    user.wait(lambda: user.window.panel(SearchPanel).table.rows)
    user.press("Down", "Down")
    assert user.window.panel(SearchPanel).table.current == user.find("Bad Kiſſingen", 1)
    user.press("Ctrl+A", "A")
    assert user.confirmed() == ["Bad Kiſſingen"] * 2
    user.press("Ctrl+Z")
    assert user.confirmed() == []


def test_names_are_filtered_rejected_and_forgotten_in_bulk(user, letter):
    user.open(letter).press("Ctrl+K")
    user.type("bamberg")
    table = user.window.panel(NamesPanel).table

    def listed():
        return [(group.written, group.standing, len(group.mentions)) for group in table.rows]

    user.wait(lambda: listed() == [("Bamberg", "proposed", 3)])
    user.press("Down", "R")
    user.wait(lambda: listed() == [("Bamberg", "rejected", 3)])
    user.press("U")
    assert not user.project.ledger.decisions("place")


def test_the_text_shows_the_row_that_takes_the_place_of_a_decided_one(user, letter):
    names = user.open(letter).window.show_panel(NamesPanel)
    names.standing.setCurrentText("proposed")
    user.wait(lambda: names.table.rows)
    user.press("Down")
    first = names.table.current
    user.press("A")
    user.wait(lambda: names.table.current != first)
    assert user.pane.pointed == names.table.current.mentions[0]


def test_an_earlier_step_is_found_and_reversed(user, letter):
    user.open(letter)
    for written in ("Bamberg", "Fugger", "Nürnberg"):
        user.select(written)
        user.press("A")
    user.press("Ctrl+H")
    user.type("fugger")
    assert len(user.window.panel(HistoryPanel).table.rows) == 1
    user.press("Down", "U")
    assert user.confirmed() == ["Bamberg", "Nürnberg"]


def test_the_text_and_the_buttons_follow_filtering_and_sorting(user, letter):
    user.open(letter)
    for written in ("Bamberg", "Fugger", "Nürnberg"):
        user.select(written)
        user.press("A")
    user.press("Ctrl+H", "Down")
    table = user.window.panel(HistoryPanel).table
    newest = table.current
    table.horizontalHeader().setSortIndicator(1, Qt.SortOrder.AscendingOrder)
    assert table.current == newest
    user.press("Ctrl+H")
    user.type("fugger")
    assert user.pane.pointed == user.find("Fugger")
    user.type("xyz")
    assert not user.window.commands["reverse"].isEnabled()


def test_chosen_rows_stay_chosen_when_learning_brings_others(qtbot):
    qtbot.addWidget(table := Table("Names", [Column("Name", str)]))
    table.set_rows(["Bern", "Chur", "Ulm"])
    table.selectRow(1)
    table.selectAll()
    table.set_rows(["Aalen", "Bern", "Chur", "Essen", "Ulm"])
    assert (table.current, table.selected()) == ("Chur", ["Bern", "Chur", "Ulm"])
