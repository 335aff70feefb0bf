"""Where the panels of an open project stand."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from annotator.gui.controls.widgets import column
from annotator.gui.panels import Area, Panel

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

P = TypeVar("P", bound=Panel)


class Workspace(QSplitter):
    """A panel in a tab is built when it is first asked for."""

    def __init__(self, window: "Window", kinds: list[type[Panel]]) -> None:
        super().__init__()
        self._window = window
        self.panels: dict[type[Panel], Panel] = {}
        self._slots: dict[type[Panel], QWidget] = {kind: QWidget() for kind in kinds}
        self.views, self.drawer = QTabWidget(), QTabWidget()
        self._splitters = {"side": self, "card": QSplitter(), "drawer": QSplitter(Qt.Orientation.Vertical)}
        self._arrange()
        for tabs, name in ((self.views, "Views"), (self.drawer, "Lists")):
            tabs.setDocumentMode(True)
            tabs.tabBar().setDrawBase(False)
            tabs.tabBar().setAccessibleName(name)
            tabs.currentChanged.connect(self._build_shown)

    def build(self) -> None:
        for kind in self._slots:
            if kind.area not in (Area.DRAWER, Area.VIEW):
                self.panel(kind)

    def panel(self, kind: type[P]) -> P:
        if kind not in self.panels:
            self.panels[kind] = kind(self._window)
            self._window.commands.attach(self.panels[kind])
            self._slots[kind].setLayout(column(self.panels[kind]))
            self.panels[kind].show()
        return cast(P, self.panels[kind])

    def reveal(self, kind: type[P]) -> P:
        panel = self.panel(kind)
        if kind.area == Area.VIEW:
            self.views.setCurrentWidget(self._slots[kind])
        elif kind.area != Area.SIDE:
            self.views.setCurrentIndex(0)
        if kind.area == Area.DRAWER:
            self.drawer.setCurrentWidget(self._slots[kind])
            self.drawer.show()
        return panel

    def proportions(self) -> dict[str, list[int]]:
        return {name: splitter.sizes() for name, splitter in self._splitters.items() if all(splitter.sizes())}

    def set_proportions(self, sizes_of: Callable[[str], list[int]]) -> None:
        for name, splitter in self._splitters.items():
            splitter.setSizes(sizes_of(name))

    def _arrange(self) -> None:
        beside, above = self._splitters["card"], self._splitters["drawer"]
        side = QWidget()
        side.setLayout(column(*self._in(Area.SIDE), margin=12, spacing=14))
        for slot in (*self._in(Area.TEXT), *self._in(Area.CARD)):
            beside.addWidget(slot)
        above.addWidget(beside)
        above.addWidget(self.drawer)
        self.views.addTab(above, "Text")
        self.views.setTabBarAutoHide(True)
        for kind, slot in self._slots.items():
            if kind.area in (Area.VIEW, Area.DRAWER):
                (self.views if kind.area == Area.VIEW else self.drawer).addTab(slot, kind.title)
        self.drawer.setCornerWidget(self._window.link("close-lists", "Close"))
        self.drawer.hide()
        self.addWidget(side)
        self.addWidget(self.views)
        self.setStretchFactor(1, 1)
        for splitter in self._splitters.values():
            splitter.setChildrenCollapsible(False)

    def _in(self, area: Area) -> list[QWidget]:
        return [slot for kind, slot in self._slots.items() if kind.area == area]

    def _build_shown(self) -> None:
        shown = (self.views.currentWidget(), self.drawer.currentWidget() if self.drawer.isVisible() else None)
        for kind, slot in self._slots.items():
            if slot in shown:
                self.panel(kind)
        self._window.update_commands()
