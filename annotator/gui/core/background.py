"""A panel whose content takes too long to work out on the window's thread."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from annotator.gui.core.panels import Panel
from annotator.gui.core.session import Session
from annotator.gui.core.tasks import Task, Tasks
from annotator.project import FrozenProject

Content = TypeVar("Content")


class BackgroundPanel(Panel, Generic[Content]):
    """One piece of work runs at a time, on a frozen project, and only an up-to-date result is shown."""

    def __init__(self, session: Session, tasks: Tasks) -> None:
        super().__init__(session)
        self.tasks = tasks
        self._task: Task | None = None
        self._asked: Hashable = None

    def subject(self) -> Hashable:
        """Return all that the content depends on."""
        return self.session.project.history.revision

    def work(self, project: FrozenProject) -> Callable[[], Content]:
        """Return the function that the other thread runs."""
        raise NotImplementedError

    def present(self, content: Content) -> None:
        """Show the result of `work`."""
        raise NotImplementedError

    def refresh(self) -> None:
        if self._task not in self.tasks.running and self._asked != self.subject():
            self._asked, work = self.subject(), self.work(self.session.project.frozen())
            self._task = self.tasks.run("", lambda _: work(), self._arrived)

    def forget(self) -> None:
        """Have the next `refresh` work the content out again, even if its subject is the same."""
        self._asked = None

    def _arrived(self, content: Content) -> None:
        if self._asked == self.subject():
            self.present(content)
            self.state_changed.emit()
        else:
            self.forget()
            self.invalidate()
