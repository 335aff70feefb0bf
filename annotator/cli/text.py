"""The command that prints a reading text, and the options by which any command reads a file."""

from pathlib import Path

import click

from annotator import formats
from annotator.cli.terminal import PATH
from annotator.formats import DEFAULT_LAYERS, LAYERS, ReadOptions
from annotator.text import Document

encoding_option = click.option("--encoding", default="", help="Of a text that is not UTF-8, UTF-16 or Windows-1252.")
layer_option = click.option(
    "--layer", "layers", type=click.Choice(list(LAYERS)), multiple=True, default=DEFAULT_LAYERS, show_default=True,
    help="What to read of a TEI file. Can be repeated.",
)  # fmt: skip


@click.command()
@click.argument("file", type=PATH)
@encoding_option
@layer_option
def text(file: Path, encoding: str, layers: tuple[str, ...]) -> None:
    """Print the reading text of FILE, in UTF-8."""
    document = formats.read(formats.load(file, ReadOptions(encoding, layers)), file.name)
    show_warnings(document)
    click.echo(document.text.encode(), nl=False)


def show_warnings(*documents: Document) -> None:
    for document in documents:
        for warning in document.warnings:
            click.echo(warning, err=True)
