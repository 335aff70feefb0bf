"""The card. It stays while learning goes on, until the user has decided or skipped it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QSizePolicy

from annotator.errors import AnnotatorError
from annotator.gui.controls.theme import text_font
from annotator.gui.controls.widgets import ElidedLabel, column, label, literal, named, row
from annotator.gui.controls.wording import counted, label_noun, label_title, likelihood
from annotator.gui.core.commands import Commands
from annotator.gui.core.learner import Learner
from annotator.gui.core.panels import Area, Panel
from annotator.gui.core.preferences import Preferences
from annotator.gui.core.session import Session
from annotator.gui.reviewing.first_steps import FirstSteps
from annotator.gui.reviewing.lines import LineList
from annotator.gui.reviewing.progress import ReviewProgress
from annotator.text import Change, one_line

if TYPE_CHECKING:
    from annotator.review import Card, CardLine, CardState

_BUTTONS = {"accept": "Accept {}", "accept-line": "Only this", "reject": "Reject {}", "skip": "Skip"}
_MORE = (
    "accept-every",
    "accept-as",
    "reject-every",
    "reject-line",
    "tick",
    "tick-all",
    "grow-left",
    "grow-right",
    "shrink-left",
    "shrink-right",
)
_ROOM_FOR_GUIDE = 560  # pixels of height, below which the first steps are hidden
_MOST_LINES = 999  # a larger count takes the room of the key on a button
_BUTTON_PADDING = 14


class CardPanel(Panel):
    title = "Card"
    area = Area.CARD

    def __init__(self, session: Session, commands: Commands, preferences: Preferences, learner: Learner) -> None:
        super().__init__(session)
        self._commands, self._preferences, self._learner = commands, preferences, learner
        self.card_state: CardState | None = None
        self._outdated = False  # something has changed since the cycle that gave the card its reasons
        self._taken_back = ""
        self._label = commands.link("label")
        self._label.setObjectName("title")
        self._progress, self._guide = ReviewProgress(self.session), FirstSteps(commands)
        self.heading, self._count = ElidedLabel(), label(style="quiet")
        self.heading.set_quoting_font(text_font(24))
        # Of one height, so that the first line of every card is at the same place.
        self.why = label(style="quiet", lines=2)
        self.lines = LineList(session.project, preferences.text_size)
        self.setFocusProxy(self.lines)
        self._buttons = {command: commands.button(command) for command in _BUTTONS}
        self._buttons["accept"].setObjectName("primary")
        self._card = named(QFrame(), "Card", "card")
        self._lay_out()
        self.lines.moved.connect(self._point_at)
        self.lines.edited.connect(self._show_edits)
        self.lines.focus_changed.connect(self._show_counts)
        self.session.changed.connect(self._follow)
        self.session.navigated.connect(self._follow_label)
        self.session.learned.connect(self.invalidate)
        learner.idle.connect(self.invalidate)

    def refresh(self) -> None:
        if self._taken_back and self.session.has_proposals and (card := self.session.review.card_for(self._taken_back)):
            self._set_card(card)
            self._outdated = True
        elif not self.card_state:
            self.next_card(follow=self.lines.hasFocus() and not self.session.resumed)
        elif self._outdated and self.session.has_proposals:
            self.session.review.explain_anew(self.card_state)
            self._show_heading()
            self._show_counts()
        self._taken_back = ""
        self._label.setText(f"{literal(label_title(self.session.label))} ▾")
        self._show_guide()
        self._progress.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_guide()

    def next_card(self, follow: bool = True) -> None:
        """Show the next card, and with `follow` its first line in the text."""
        self._set_card(self.session.review.next_card() if self.session.has_proposals else None, follow)

    def carry_on(self) -> None:
        """After a decision, go on with the lines that are still ticked, or else with the next card."""
        if self.card_state and self.card_state.ticked:
            self._show_edits()
        else:
            self.next_card()

    def ask_about(self, written: str) -> None:
        """Show the card for a spelling. Raises `AnnotatorError` if all its mentions are decided."""
        if not (card := self.session.review.card_for(written)):
            raise AnnotatorError(f"Every “{one_line(written)}” is decided already; the list of names shows how.")
        self._set_card(card)

    def _set_card(self, card: "Card | None", follow: bool = True) -> None:
        self.card_state = self.session.review.begin(card) if card else None
        self._outdated = False
        self._show_card()
        if card:
            self.session.resumed = False
        if follow and self.lines.current:
            self._point_at(self.lines.current)

    def _follow(self, change: Change) -> None:
        """Take decided lines off the card, and bring back the card of a decision that was undone."""
        label = self.session.label
        undone = next((name.mention for name in change.forget if name.label == label), None)
        if self.card_state:
            self.card_state.follow(change)
            self._outdated = True
            self.card_state = self.card_state if self.card_state.lines else None
            self._show_card()
        is_on_card = self.card_state and any(line.proposed == undone for line in self.card_state.lines)
        if undone and not is_on_card and self.lines.hasFocus() and not change.documents:
            self._taken_back = self.session.project.written(undone)

    def _follow_label(self) -> None:
        if self.card_state and self.card_state.label != self.session.label:
            self._set_card(None)

    def _point_at(self, line: "CardLine") -> None:
        self.session.point_at(line.mention)
        self._show_heading()

    def _show_card(self) -> None:
        self.lines.show_card(self.card_state)
        self._show_heading()
        self._show_counts()

    def _show_edits(self) -> None:
        self._show_counts()
        self.state_changed.emit()
        if self.lines.current:
            self._point_at(self.lines.current)

    def _show_heading(self) -> None:
        if self.card_state and (line := self.lines.current):
            heading = one_line(self.session.project.written(line.mention))
            why = "Why: " + "; ".join(self.card_state.card.reasons) if self.card_state.card.reasons else ""
        elif not self.session.document:
            heading, why = "", ""
        elif self.session.has_proposals:
            heading = "Nothing is left to ask"
            why = f"If you see a {label_noun(self.session.label)} in the text, select it and press A: more may follow."
        elif self._learner.busy:
            heading, why = "Reading…", "The first card is on its way. You can read and tag meanwhile."
        else:
            heading, why = "No proposals", "The search for names was stopped. It starts again when you tag one."
        self.heading.setText(heading)
        self.why.setText(why)

    def _show_counts(self) -> None:
        """Show how many lines are ticked. The buttons name their keys only while the card has the focus."""
        lines, ticked = len(self.lines.lines), len(self.card_state.ticked) if self.card_state else 0
        count = counted(lines, "mention") if ticked == lines else f"{ticked:,} of {lines:,} ticked"
        self._count.setText(f"{count} · {likelihood(self.card_state.card.confidence)}" if self.card_state else "")
        for command, button in self._buttons.items():
            button.setText(self._title(command, ticked, self.lines.hasFocus()))

    def _title(self, command: str, ticked: int, with_key: bool) -> str:
        key = f" ({self._commands[command].shortcut().toString()})" if with_key and ticked <= _MOST_LINES else ""
        return _BUTTONS[command].format(f"{ticked:,}" if ticked > 1 else "").strip() + key

    def _show_guide(self) -> None:
        self._guide.setVisible(not self._preferences.knows_keys and self.height() > _ROOM_FOR_GUIDE)

    def _lay_out(self) -> None:
        more = named(QPushButton("More"), "More commands for the card")
        more.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        more.setMenu(menu := QMenu(more))
        for holder in (menu, self.lines):
            holder.addActions([self._commands[command] for command in _MORE])
        self.lines.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        heading, buttons = row(self.heading, self._count), row(*self._buttons.values(), more)
        heading.setStretch(0, 1)
        # Each has room for its longest title, so that none moves from card to card.
        for number, (command, button) in enumerate(self._buttons.items()):
            width = button.fontMetrics().horizontalAdvance(self._title(command, _MOST_LINES, True)) + _BUTTON_PADDING
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setMinimumWidth(width)
            buttons.setStretch(number, width)
        self._card.setLayout(column(heading, self.why, self.lines, buttons, margin=14, spacing=8))
        top = row(self._label, None, self._progress.confirmed)
        self.setLayout(column(top, self._card, self._guide, self._progress, margin=12, spacing=10))
