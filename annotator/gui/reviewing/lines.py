"""The lines of a card, set as a concordance with the name in the middle."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractListModel, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QFontMetrics, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from annotator.gui.controls.painting import paint_proposed
from annotator.gui.controls.tables import Index
from annotator.gui.controls.theme import colours, text_font
from annotator.gui.controls.widgets import named
from annotator.gui.controls.wording import in_context
from annotator.project import Texts

if TYPE_CHECKING:
    from annotator.review import CardLine, CardState

_TICK = 30  # the width of the column of ticks


class LineList(QListView):
    moved = Signal(object)  # to a CardLine
    edited = Signal()
    focus_changed = Signal()

    def __init__(self, texts: Texts, size: int) -> None:
        super().__init__(uniformItemSizes=True)
        named(self, "Mentions on the card", "lines")
        self.texts = texts
        self.card_state: CardState | None = None
        self._model = _LineModel(self)
        self.setModel(self._model)
        self.setItemDelegate(_LineDelegate(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.set_size(size)

    @property
    def lines(self) -> "list[CardLine]":
        return self._model.lines

    @property
    def current(self) -> "CardLine | None":
        return self.lines[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def set_size(self, size: int) -> None:
        self.setFont(text_font(size - 2))

    def show_card(self, state: "CardState | None") -> None:
        """Show the lines of a card. If it is the same card, the focus keeps its position."""
        position = max(0, self.currentIndex().row()) if state is self.card_state else 0
        self.card_state = state
        self._model.replace(state.lines if state else [])
        self.blockSignals(True)
        self.setCurrentIndex(self._model.index(min(position, len(self.lines) - 1)))
        self.blockSignals(False)

    def set_ticked(self, lines: "list[CardLine]", ticked: bool) -> None:
        for line in lines:
            line.ticked = ticked
        self.show_edits()

    def show_edits(self) -> None:
        self._model.dataChanged.emit(self._model.index(0), self._model.index(len(self.lines) - 1))
        self.edited.emit()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.moved.emit(self.lines[current.row()])

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focus_changed.emit()

    def keyboardSearch(self, search: str) -> None:
        """Do nothing, so that a stray letter does not move the focus to another line."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (index := self.indexAt(event.position().toPoint())).isValid():
            line = self.lines[index.row()]
            self.moved.emit(line)
            if event.position().x() < _TICK:
                self.set_ticked([line], not line.ticked)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


class _LineModel(QAbstractListModel):
    def __init__(self, view: LineList) -> None:
        super().__init__(view)
        self._texts = view.texts
        self.lines: list[CardLine] = []

    def replace(self, lines: "list[CardLine]") -> None:
        self.beginResetModel()
        self.lines = lines
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        line = self.lines[index.row()]
        return ("Ticked: " if line.ticked else "Not ticked: ") + "".join(in_context(self._texts, line.mention))


class _LineDelegate(QStyledItemDelegate):
    def __init__(self, view: LineList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, round(self._view.fontMetrics().height() * 1.7))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, theme, area = self._view, colours(), option.rect
        line, metrics = view.lines[index.row()], QFontMetrics(view.font())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index == view.currentIndex():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.chosen if view.hasFocus() else theme.window))
            painter.drawRoundedRect(area, 4, 4)
        _paint_tick(painter, area, line.ticked)

        before, name, after = in_context(view.texts, line.mention)
        room = area.adjusted(_TICK, 0, -6, 0)
        name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room.width() * 3 // 4)
        width = metrics.horizontalAdvance(name)
        side = (room.width() - width) // 2 - 2
        left, baseline = room.left() + side + 2, area.center().y() + (metrics.ascent() - metrics.descent()) // 2 + 2
        if line.ticked and view.card_state:
            box = QRectF(left - 2, baseline - metrics.ascent() - 2, width + 4, metrics.height() + 3)
            paint_proposed(painter, box, view.card_state.label)
        before = metrics.elidedText(before, Qt.TextElideMode.ElideLeft, side)
        painter.setPen(QColor(theme.ink if line.ticked else theme.quiet))
        painter.drawText(left - 2 - metrics.horizontalAdvance(before), baseline, before)
        painter.drawText(left, baseline, name)
        painter.drawText(left + width + 2, baseline, metrics.elidedText(after, Qt.TextElideMode.ElideRight, side))
        painter.restore()


def _paint_tick(painter: QPainter, area: QRect, ticked: bool) -> None:
    theme, box = colours(), QRectF(area.left() + 7.5, area.center().y() - 5.5, 13, 13)
    painter.setPen(QColor(theme.accent if ticked else theme.quiet))
    painter.setBrush(QColor(theme.accent if ticked else theme.paper))
    painter.drawRoundedRect(box, 3, 3)
    painter.setPen(QPen(QColor(theme.paper), 1.8))
    painter.drawPolyline([box.topLeft() + QPointF(x, y) for x, y in ((3, 7), (5.5, 9.5), (10, 3.5))])
