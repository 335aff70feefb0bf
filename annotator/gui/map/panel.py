"""The map of the places."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QSplitter, QWidget

from annotator.errors import AnnotatorError
from annotator.files import replacing
from annotator.gui.commands import Command, Condition, Menu
from annotator.gui.controls.dialogs import choose_target
from annotator.gui.controls.widgets import column, label, row
from annotator.gui.map.canvas import Canvas, Dot, shapes
from annotator.gui.register.entries import COUNT, LOCATION, NAME, EntriesPanel, Entry, Listing
from annotator.progress import Progress
from annotator.text import Ledger

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window


class MapView(EntriesPanel):
    title = "Map"

    def __init__(self, window: "Window") -> None:
        super().__init__(window, [NAME, COUNT, LOCATION])
        self.with_suggestions = True
        self._drawn: list[Entry] = []
        self.canvas, self.summary = Canvas(), label("Looking for the places…", "quiet")
        self.canvas.picked.connect(self._pick)
        tools = {"map-in": "+", "map-out": "−", "map-fit": "All", "map-suggestions": "Suggestions"}
        links = {"link": "Link…", "link-suggested": "Link as suggested", "unidentified": "Unidentified"}
        left, right, splitter = QWidget(), QWidget(), QSplitter(childrenCollapsible=False)
        below = row(
            *map(window.button, tools, tools.values()), self.summary, None, window.button("map-picture", "Save…")
        )
        left.setLayout(column(self.canvas, below, margin=4))
        buttons = row(*map(window.button, links, links.values()), None)
        right.setLayout(column(self.table, self.mentions, self.passage, buttons, margin=4))
        for side in (left, right):
            splitter.addWidget(side)
        splitter.setSizes([700, 420])
        self.setLayout(column(splitter, margin=6))

    def work(self, ledger: Ledger) -> Callable[[], Listing]:
        listing = super().work(ledger)

        def listing_and_outlines() -> Listing:
            shapes()
            return listing()

        return listing_and_outlines

    def listed(self) -> list[Entry]:
        from annotator.register import MAP_CREDIT

        listed = sorted(self.entries, key=lambda entry: -len(entry.entity.mentions))
        self._drawn, dots = [], []
        for entry in listed:
            entity, place = entry.entity, entry.place if self.with_suggestions else entry.entity.place
            if place and place.lat is not None and place.lon is not None:
                self._drawn.append(entry)
                at = QPointF(place.lon, place.lat)
                dots.append(Dot(entity.name, at, len(entity.mentions), bool(entity.place), place.kind == "town"))
        self.canvas.show_dots(dots, f"{MAP_CREDIT}; borders of today. Places from GeoNames, CC BY 4.0.")
        self.summary.setText(f"{sum(dot.linked for dot in dots):,} of {len(listed):,} places linked")
        return listed

    def show_entry(self, entry: Entry | None) -> None:
        super().show_entry(entry)
        self.canvas.point_out(next((number for number, drawn in enumerate(self._drawn) if drawn is entry), -1))

    def _pick(self, number: int) -> None:
        self.table.selectRow(next(n for n, entry in enumerate(self.table.rows) if entry is self._drawn[number]))


def _toggle_suggestions(window: "Window") -> None:
    view = window.panel(MapView)
    view.with_suggestions = not view.with_suggestions
    view.list_entries()


def _save_picture(window: "Window") -> None:
    if path := choose_target(window, "Save the map as a picture", "map.png"):
        picture = window.panel(MapView).canvas.picture()

        def write(_: Progress) -> str:
            with replacing(path) as scratch:
                if not picture.save(str(scratch)):
                    raise AnnotatorError(f"{path} could not be saved as a picture; end its name in .png or .jpg.")
            return f"Saved the map to {path}."

        window.tasks.run("Saving the map", write, window.say)


def _on_map(
    id: str, title: str, key: str, run: Callable[["Window"], object], checked: Condition | None = None
) -> Command:
    return Command(id, title, key, Menu.REGISTER, run, lambda w: bool(w.shown(MapView)), checked, within=(MapView,))


def _shows_suggestions(window: "Window") -> bool:
    return bool((view := window.shown(MapView)) and view.with_suggestions)


PANELS = [MapView]
COMMANDS = [
    Command("map", "Map", "Ctrl+3", Menu.REGISTER, lambda window: window.show_panel(MapView)),
    _on_map("map-in", "Zoom into the map", "+", lambda window: window.panel(MapView).canvas.zoom(1.6)),
    _on_map("map-out", "Zoom out of the map", "-", lambda window: window.panel(MapView).canvas.zoom(1 / 1.6)),
    _on_map("map-fit", "Show all places", "0", lambda window: window.panel(MapView).canvas.fit()),
    _on_map("map-suggestions", "Show suggested places too", "S", _toggle_suggestions, _shows_suggestions),
    _on_map("map-picture", "Save the map as a picture…", "P", _save_picture),
]
