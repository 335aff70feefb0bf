"""The project file, which stores the decisions; undo; `Project`."""

from annotator.home import SUFFIX
from annotator.project.backups import Backup, list_backups, restore
from annotator.project.outputs import OUTPUTS, TeiSettings, Writer
from annotator.project.project import Project
from annotator.project.sources import Incoming
from annotator.project.store import Kind, Step
from annotator.project.versions import Unmoved

__all__ = [
    "OUTPUTS",
    "SUFFIX",
    "Backup",
    "Incoming",
    "Kind",
    "Project",
    "Step",
    "TeiSettings",
    "Unmoved",
    "Writer",
    "list_backups",
    "restore",
]
