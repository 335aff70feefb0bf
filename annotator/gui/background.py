"""A panel whose content takes too long to work out on the window's thread."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Generic, TypeVar

from annotator.gui.panels import Panel
from annotator.gui.tasks import Task
from annotator.text import Ledger

if TYPE_CHECKING:
    from annotator.gui.shell.window import Window

Content = TypeVar("Content")


class BackgroundPanel(Panel, Generic[Content]):
    """One piece of work runs at a time, on a copy of the ledger, and only an up-to-date result is shown."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._task: Task | None = None
        self._asked: Hashable = None

    def subject(self) -> Hashable:
        """All that the content depends on."""
        return self.session.project.ledger.revision

    def work(self, ledger: Ledger) -> Callable[[], Content]:
        """Gives the function that the other thread runs."""
        raise NotImplementedError

    def present(self, content: Content) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if self._task not in self.host.tasks.running and self._asked != self.subject():
            self._asked, work = self.subject(), self.work(self.session.project.ledger.copy())
            self._task = self.host.tasks.run("", lambda _: work(), self._arrived)

    def forget(self) -> None:
        """The content was taken off the screen, so work it out again even if its subject is the same."""
        self._asked = None

    def _arrived(self, content: Content) -> None:
        if self._asked == self.subject():
            self.present(content)
            self.host.update_commands()
        else:
            self.forget()
            self.invalidate()
