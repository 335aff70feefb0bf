"""The widget that shows a text. It paints only the marks on screen."""

from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QMimeData, QPoint, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QPlainTextDocumentLayout, QPlainTextEdit, QToolTip

from annotator.gui.controls.painting import paint_confirmed, paint_pointed, paint_proposed
from annotator.gui.controls.theme import TEXT_MARGIN, colours, text_font
from annotator.gui.controls.widgets import named, tooltip
from annotator.gui.controls.wording import label_noun, status_of
from annotator.gui.core.session import Session
from annotator.gui.reading.marks import Marks
from annotator.gui.reading.offsets import Offsets, displayed
from annotator.text import Annotation, Change, Document, Mention, State
from annotator.text.spans import snapped

_DOCUMENTS_KEPT = 8  # laid out, since the lines of a card may lie in several
_NO_DOCUMENT = Document("", "")


@dataclass
class _LoadedDocument:
    """A document that is laid out, with its offsets and marks."""

    document: Document
    laid_out: QTextDocument
    offsets: Offsets
    marks: Marks
    flowing: bool


class TextPane(QPlainTextEdit):
    """Shows the session's document. Its methods take and return offsets in code points."""

    def __init__(self, session: Session, size: int, flowing: bool) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        named(self, "Text", "text")
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setAcceptDrops(False)
        self.setFont(text_font(size))
        self.pointed: Mention | None = None
        self._session = session
        self._flowing = flowing
        self._loaded: OrderedDict[str, _LoadedDocument] = OrderedDict()
        self._shown = self._load(session.document or _NO_DOCUMENT)
        self.setDocument(self._shown.laid_out)
        session.changed.connect(self._follow)
        session.navigated.connect(self._show_document)
        session.learned.connect(self.viewport().update)
        session.pointed.connect(self._point_at)

    @property
    def marks(self) -> Marks:
        return self._shown.marks

    def span(self) -> Mention:
        """Return the selection, or the cursor as an empty span."""
        cursor, offsets = self.textCursor(), self._shown.offsets
        start, end = offsets.from_qt(cursor.selectionStart()), offsets.from_qt(cursor.selectionEnd())
        return Mention(self._shown.document.name, start, end)

    def mark(self) -> Annotation | None:
        """Return the mark at the cursor, or the one that the selection covers apart from white space."""
        _, start, end = self.span()
        first, last = snapped(self._shown.document.text, start, end)
        return self.marks.at(first, last) if first < last else self.marks.at(start, end)

    def select(self, start: int, end: int) -> None:
        cursor = self._cursor_at(start)
        cursor.setPosition(self._cursor_at(end).position(), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def top(self) -> int:
        return self._offset_at(QPoint(0, 0))

    def middle(self) -> int:
        return self._offset_at(self.viewport().rect().center())

    def bottom(self) -> int:
        return self._offset_at(self.viewport().rect().bottomRight())

    def scroll_to(self, offset: int) -> None:
        """Put the cursor there, and its line at the top."""
        self.select(offset, offset)
        self._put_on_top(offset)

    def _put_on_top(self, offset: int) -> None:
        cursor = self._cursor_at(offset)
        block = cursor.block()
        self.blockBoundingRect(block)
        line = block.layout().lineForTextPosition(cursor.positionInBlock())
        self.verticalScrollBar().setValue(block.firstLineNumber() + line.lineNumber())

    def set_size(self, size: int) -> None:
        top = self.top()
        self.setFont(text_font(size))
        self._put_on_top(top)

    def set_flowing(self, flowing: bool) -> None:
        self._flowing = flowing
        self._show_document()

    def boxes_on_screen(self, start: int, end: int) -> list[QRectF]:
        return list(self._boxes(max(start, self.top()), min(end, self.bottom())))

    def _boxes(self, start: int, end: int) -> Iterator[QRectF]:
        """Yield a rectangle for each line of a span, in the viewport's coordinates."""
        first, last = self._shown.offsets.to_qt(start), self._shown.offsets.to_qt(end)
        metrics = QFontMetricsF(self.font())
        height = metrics.ascent() + metrics.descent()
        block = self.document().findBlock(first)
        while first < last and block.isValid() and (position := block.position()) < last:
            corner = self.blockBoundingGeometry(block).translated(self.contentOffset()).topLeft()
            layout = block.layout()
            for number in range(layout.lineForTextPosition(max(0, first - position)).lineNumber(), layout.lineCount()):
                line = layout.lineAt(number)
                if line.textStart() >= last - position:
                    break
                left, right = sorted(line.cursorToX(edge - position)[0] for edge in (first, last))  # type: ignore[index]
                top = corner.y() + line.y() + line.ascent() - metrics.ascent()
                yield QRectF(round(corner.x() + left) - 2, round(top) - 2, round(right - left) + 4, round(height) + 3)
            block = block.next()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the same words at the top. Qt would keep the number of the line."""
        top = self.top()
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._put_on_top(top)

    def paintEvent(self, event: QPaintEvent) -> None:
        start, end = self.top(), self.bottom()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_marks(painter, start, end)
            self._paint_page_numbers(painter, start, end)
        super().paintEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            offset = self._offset_at(event.pos())
            names = [f"{label_noun(name.label)}, {status_of(name)}" for name in self.marks.between(offset, offset)]
            QToolTip.showText(event.globalPos(), tooltip("\n".join(names)) if names else "", self)
            return True
        return super().viewportEvent(event)

    def createMimeDataFromSelection(self) -> QMimeData:
        """Copy the words as the source has them, not as they are displayed."""
        _, start, end = self.span()
        data = QMimeData()
        data.setText(self._shown.document.text[start:end])
        return data

    def _paint_marks(self, painter: QPainter, start: int, end: int) -> None:
        pointed = self.pointed
        if pointed and pointed.document == self._shown.document.name and pointed.start <= end and start < pointed.end:
            for box in self._boxes(max(start, pointed.start), min(end, pointed.end)):
                paint_pointed(painter, box)
        around: list[int] = []
        for name in self.marks.between(start, end):
            around = [outer for outer in around if outer > name.mention.start]
            for box in self._boxes(max(start, name.mention.start), min(end, name.mention.end)):
                # The line under a name that is inside another lies a little lower.
                box.adjust(0, 0, 0, 3 * min(len(around), 2))
                if name.state == State.ACCEPTED:
                    paint_confirmed(painter, box, name.label)
                elif name.mention != pointed:
                    paint_proposed(painter, box, name.label)
            around.append(name.mention.end)

    def _paint_page_numbers(self, painter: QPainter, start: int, end: int) -> None:
        pages = self._shown.document.pages
        first, last = (bisect_left(pages, edge, key=lambda page: page.start) for edge in (start, end))
        painter.setPen(QColor(colours().quiet))
        painter.setFont(text_font(9))
        lines = {self.cursorRect(self._cursor_at(page.start)).top(): page.number for page in pages[first:last]}
        for top, number in lines.items():
            shown = painter.fontMetrics().elidedText(number, Qt.TextElideMode.ElideLeft, TEXT_MARGIN - 6)
            box = QRectF(0, top, TEXT_MARGIN - 8, self.fontMetrics().height())
            painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, shown)

    def _point_at(self, mention: Mention) -> None:
        self.pointed = mention
        comfortable = self.viewport().rect().adjusted(0, 30, 0, -60)
        near = self.top() <= mention.start <= self._offset_at(comfortable.bottomRight())
        self.select(mention.start, mention.start)
        if not (near and comfortable.contains(self.cursorRect())):
            self.centerCursor()
        self.viewport().update()

    def _follow(self, change: Change) -> None:
        if change.documents:
            self.pointed = None
        for loaded in self._loaded.values():
            loaded.marks.follow(change)
        self._show_document()

    def _show_document(self) -> None:
        former = self._shown
        self._shown = self._load(self._session.document or _NO_DOCUMENT)
        if self._shown is not former:
            top = former.offsets.from_qt(self.cursorForPosition(QPoint(0, 0)).position())
            if self._shown.laid_out.defaultFont() != self.font():
                self._shown.laid_out.setDefaultFont(self.font())
            self.setDocument(self._shown.laid_out)
            self.scroll_to(top if former.document.name == self._shown.document.name else 0)
        self.viewport().update()

    def _load(self, document: Document) -> _LoadedDocument:
        loaded = self._loaded.pop(document.name, None)
        if not loaded or loaded.document is not document or loaded.flowing != self._flowing:
            if loaded:
                loaded.laid_out.deleteLater()
            laid_out = QTextDocument(self, undoRedoEnabled=False, documentMargin=TEXT_MARGIN, defaultFont=self.font())
            laid_out.setPlainText(displayed(document.text, self._flowing))
            laid_out.setDocumentLayout(QPlainTextDocumentLayout(laid_out))
            marks = Marks(self._session, document.name)
            loaded = _LoadedDocument(document, laid_out, Offsets(document.text), marks, self._flowing)
        self._loaded[document.name] = loaded
        if len(self._loaded) > _DOCUMENTS_KEPT:
            self._loaded.popitem(last=False)[1].laid_out.deleteLater()
        return loaded

    def _cursor_at(self, offset: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._shown.offsets.to_qt(min(offset, len(self._shown.document.text))))
        return cursor

    def _offset_at(self, point: QPoint) -> int:
        return self._shown.offsets.from_qt(self.cursorForPosition(point).position())
