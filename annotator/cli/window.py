"""The command that opens the window."""

import sys
from pathlib import Path

import click

from annotator.cli.terminal import PATH
from annotator.gui import run


@click.command("open")
@click.argument("path", type=PATH, required=False)
def open_window(path: Path | None) -> None:
    """Open the window on a file, a folder or a project."""
    sys.exit(run(path))
