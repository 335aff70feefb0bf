"""The project file, which stores the decisions; undo; `Project`."""

from annotator.home import SUFFIX
from annotator.project.backups import Backup, list_backups, restore
from annotator.project.conflicts import Conflict
from annotator.project.drafts import TeiSettings
from annotator.project.incoming import Incoming
from annotator.project.outputs import OUTPUTS, Writer
from annotator.project.project import Project
from annotator.project.store import Kind, Step
from annotator.project.unmoved import Unmoved

__all__ = [
    "OUTPUTS",
    "SUFFIX",
    "Backup",
    "Conflict",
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
