"""The map of the places."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QSplitter, QWidget

from annotator.errors import AnnotatorError
from annotator.files import replacing
from annotator.gui.controls.widgets import column, label, row
from annotator.gui.core.commands import Command, Commands, Condition, Menu
from annotator.gui.core.dialogs import Dialogs
from annotator.gui.core.messages import Messages
from annotator.gui.core.session import Session
from annotator.gui.core.tasks import Tasks
from annotator.gui.core.workspace import Workspace, showing
from annotator.gui.entities.panel import COUNT, LOCATION, NAME, EntitiesPanel
from annotator.gui.map.canvas import Dot, MapCanvas, shapes
from annotator.progress import Progress
from annotator.project import FrozenProject, RegisterEntry, RegisterListing

_ZOOM_STEP = 1.6


class MapPanel(EntitiesPanel):
    title = "Map"

    def __init__(self, session: Session, tasks: Tasks, workspace: Workspace, commands: Commands) -> None:
        super().__init__(session, tasks, workspace, [NAME, COUNT, LOCATION])
        self.with_suggestions = True
        self._drawn: list[RegisterEntry] = []
        self.canvas, self.summary = MapCanvas(), label("Looking for the places…", "quiet")
        self.canvas.picked.connect(self._pick)
        tools = {"map-in": "+", "map-out": "−", "map-fit": "All", "map-suggestions": "Suggestions"}
        links = {"link": "Link…", "link-suggested": "Link as suggested", "unidentified": "Unidentified"}
        left, right, splitter = QWidget(), QWidget(), QSplitter(childrenCollapsible=False)
        below = row(
            *map(commands.button, tools, tools.values()), self.summary, None, commands.button("map-picture", "Save…")
        )
        left.setLayout(column(self.canvas, below, margin=4))
        buttons = row(*map(commands.button, links, links.values()), None)
        right.setLayout(column(self.table, self.mentions, self.passage, buttons, margin=4))
        for side in (left, right):
            splitter.addWidget(side)
        splitter.setSizes([700, 420])
        self.setLayout(column(splitter, margin=6))

    def work(self, project: FrozenProject) -> Callable[[], RegisterListing]:
        listing = super().work(project)

        def listing_and_outlines() -> RegisterListing:
            shapes()
            return listing()

        return listing_and_outlines

    def listed(self) -> list[RegisterEntry]:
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

    def show_entry(self, entry: RegisterEntry | None) -> None:
        super().show_entry(entry)
        self.canvas.point_out(next((number for number, drawn in enumerate(self._drawn) if drawn is entry), -1))

    def _pick(self, number: int) -> None:
        self.table.selectRow(next(n for n, entry in enumerate(self.table.rows) if entry is self._drawn[number]))


def _toggle_suggestions(workspace: Workspace) -> None:
    panel = workspace.panel(MapPanel)
    panel.with_suggestions = not panel.with_suggestions
    panel.list_entries()


def _save_picture(workspace: Workspace, tasks: Tasks, messages: Messages, dialogs: Dialogs) -> None:
    if path := dialogs.choose_target("Save the map as a picture", "map.png"):
        picture = workspace.panel(MapPanel).canvas.picture()

        def write(_: Progress) -> str:
            with replacing(path) as scratch:
                if not picture.save(str(scratch)):
                    raise AnnotatorError(f"{path} could not be saved as a picture; end its name in .png or .jpg.")
            return f"Saved the map to {path}."

        tasks.run("Saving the map", write, messages.say)


def _zoom(factor: float, workspace: Workspace) -> None:
    workspace.panel(MapPanel).canvas.zoom(factor)


def _fit(workspace: Workspace) -> None:
    workspace.panel(MapPanel).canvas.fit()


def _is_shown(workspace: Workspace) -> bool:
    return bool(workspace.shown(MapPanel))


def _on_map(id: str, title: str, key: str, run: Callable[..., object], checked: Condition | None = None) -> Command:
    return Command(id, title, key, Menu.REGISTER, run, _is_shown, checked, within=(MapPanel,))


def _shows_suggestions(workspace: Workspace) -> bool:
    return bool((panel := workspace.shown(MapPanel)) and panel.with_suggestions)


PANELS = [MapPanel]
COMMANDS = [
    Command("map", "Map", "Ctrl+3", Menu.REGISTER, showing(MapPanel)),
    _on_map("map-in", "Zoom into the map", "+", partial(_zoom, _ZOOM_STEP)),
    _on_map("map-out", "Zoom out of the map", "-", partial(_zoom, 1 / _ZOOM_STEP)),
    _on_map("map-fit", "Show all places", "0", _fit),
    _on_map("map-suggestions", "Show suggested places too", "S", _toggle_suggestions, _shows_suggestions),
    _on_map("map-picture", "Save the map as a picture…", "P", _save_picture),
]
