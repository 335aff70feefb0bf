"""The commands on documents and projects."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from annotator import formats
from annotator.formats import ReadOptions
from annotator.project import Project

PATH = click.Path(path_type=Path, readable=False)

encoding_option = click.option("--encoding", default="", help="Of a plain text, where it is not UTF-8, UTF-16 or cp1252.")


@click.command("open")
@click.argument("path", type=PATH, required=False)
def open_window(path: Path | None) -> None:
    """Open the window on a file, a folder or a project."""
    from annotator.gui import run

    sys.exit(run(path))


@click.command()
@click.argument("file", type=PATH)
@encoding_option
def text(file: Path, encoding: str) -> None:
    """Print the reading text of FILE, in UTF-8."""
    document = formats.read(formats.load(file, ReadOptions(encoding)), file.name)
    click.echo(document.text.encode(), nl=False)
