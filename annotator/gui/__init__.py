"""The window. Importing this package does not load Qt: the worker process imports it too."""

import gc
from pathlib import Path

from annotator.errors import AnnotatorError


def run(path: Path | None) -> int:
    """Show a file, a folder or a project, or else the last project or a sample. Gives the exit status."""
    from annotator.gui.shell import display

    display.require()
    # Starting makes many objects and no garbage. `launch` turns the collector on again.
    gc.disable()
    try:
        from annotator.gui.shell.application import launch
    except ImportError as error:
        if library := display.library_named_in(str(error)):
            raise AnnotatorError(display.advice_on(library)) from error
        raise
    return launch(path)
