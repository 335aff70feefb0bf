"""Small pieces that panels and dialogs are made of."""

from collections.abc import Callable
from html import escape
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QHBoxLayout, QLabel, QLayout, QVBoxLayout, QWidget

Box = TypeVar("Box", bound=QBoxLayout)
Button = TypeVar("Button", bound=QAbstractButton)
W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | None


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    """Always plain text, whatever a source or a file name holds. The styles are "quiet", "heading" and "warning"."""
    return named(QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText), "", style)


def named(widget: W, name: str, style: str = "") -> W:
    """`name` is what a screen reader says, and `style` what the theme knows the widget by."""
    widget.setAccessibleName(name)
    widget.setObjectName(style)
    return widget


def tooltip(text: str) -> str:
    """Qt takes a tooltip for HTML if it looks like it."""
    return f"<span style='white-space: pre-wrap'>{escape(text)}</span>"


def literal(text: str) -> str:
    """For a menu or a button, where & would mark a key."""
    return text.replace("&", "&&")


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    """None is space that stretches."""
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def soon(owner: QObject, call: Callable[[], object], delay: int = 0) -> QTimer:
    """A timer that makes one call however often it is started, and none once its owner is gone."""
    timer = QTimer(owner, singleShot=True, interval=delay)
    timer.timeout.connect(call)
    return timer


def bound(button: Button, action: QAction, text: str = "") -> Button:
    """The button leaves the focus where it is, so that the keys go on working after a click."""
    button.setText(text or action.text())
    button.setEnabled(action.isEnabled())
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setAccessibleName(action.text())
    button.setToolTip(f"{action.text()} ({action.shortcut().toString()})")
    button.clicked.connect(action.trigger)
    action.enabledChanged.connect(button.setEnabled)
    return button


def _filled(box: Box, parts: tuple[Part, ...], margin: int, spacing: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box
