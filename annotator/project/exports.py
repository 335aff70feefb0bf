"""Writing a project out, never over a source and never from a stale text unasked."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from annotator import formats
from annotator.errors import AnnotatorError
from annotator.files import write_whole

if TYPE_CHECKING:
    from annotator.project.project import Project


class Exports:
    def __init__(self, project: "Project") -> None:
        self._project = project

    def tei(self, name: str, path: Path, *, stored: bool = False, proposed: Sequence[str] = ()) -> None:
        """`proposed` names the labels whose proposals go in too, marked as the program's."""
        project = self._project
        self.require_free(path)
        if not stored:
            project.sources.require_unchanged(name)
        names = project.ledger.decided_in(name)
        names += [proposal for label in proposed for proposal in project.proposals(label, name)]
        write_whole(path, formats.export_tei(project.sources.stored(name), project.document(name), names))

    def require_free(self, path: Path) -> None:
        """Refuse a target that is the project, one of its sources, or a page of one."""
        if not path.exists():
            return
        project, target = self._project, path.resolve()
        for kept in (project.path, *(source for name in project.documents for source in project.sources.paths(name))):
            if kept.exists() and (kept.samefile(target) or kept in target.parents):
                raise AnnotatorError(f"{path} belongs to the project and is never overwritten; choose another name.")
