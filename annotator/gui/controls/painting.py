"""How a mark looks, in the text and on the card."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from annotator.gui.controls.theme import colours, label_colour

_RADIUS = 3


def paint_confirmed(painter: QPainter, box: QRectF, label: str) -> None:
    """Paint a filled and underlined box."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(label_colour(label, 48))
    painter.drawRoundedRect(box, _RADIUS, _RADIUS)
    painter.setPen(QPen(label_colour(label), 2, c=Qt.PenCapStyle.FlatCap))
    painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()))


def paint_proposed(painter: QPainter, box: QRectF, label: str) -> None:
    """Paint an empty, dashed frame."""
    painter.setPen(QPen(label_colour(label), 1, Qt.PenStyle.DashLine))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, 0.5), _RADIUS, _RADIUS)


def paint_pointed(painter: QPainter, box: QRectF) -> None:
    """Highlight the words that the card or a list is about."""
    painter.setPen(QPen(QColor(colours().ink), 1.5))
    painter.setBrush(QColor(colours().notice))
    painter.drawRoundedRect(box, _RADIUS, _RADIUS)
