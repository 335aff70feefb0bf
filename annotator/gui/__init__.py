"""The window. Importing this package does not load Qt.

`shell/` puts the window together from the features that `features.py` lists. Each other folder is such a feature,
but for `core/`, which has the services that features are given, and `controls/`, which has the widgets.

Unless a comment says otherwise, the sizes, delays and thresholds in this package were set by hand; none was fitted.
An import inside a function puts off loading Qt, the features or a room that needs numpy; each takes 0.1 s or more.
"""

from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.gui.shell import display


def run(path: Path | None) -> int:
    """Show a file, a folder or a project, or else the last project or a sample. Returns the exit status."""
    display.require()
    try:
        from annotator.gui.shell.launch import launch
    except ImportError as error:
        if library := display.library_named_in(str(error)):
            raise AnnotatorError(display.advice_on(library)) from error
        raise
    return launch(path)
