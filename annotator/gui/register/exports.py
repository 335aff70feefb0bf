"""The exports of the register, each one key away."""

from functools import partial

from annotator.gui.commands import Command, Menu, has_document
from annotator.gui.documents.exporting import export

COMMANDS = [
    Command(f"export-{format}", title, key, Menu.REGISTER, partial(export, format=format), has_document)
    for format, title, key in (
        ("index", "Export a printable index…", "Ctrl+Alt+I"),
        ("register", "Export the register as CSV…", "Ctrl+Alt+X"),
        ("geojson", "Export the places as GeoJSON…", "Ctrl+Alt+J"),
        ("events", "Export the events as CSV…", "Ctrl+Alt+V"),
    )
]
