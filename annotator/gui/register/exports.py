"""The exports of the register."""

from functools import partial

from annotator.gui.core.commands import Command, Menu, has_document
from annotator.gui.documents.exporting import export

COMMANDS = [
    Command(f"export-{format}", title, key, Menu.REGISTER, partial(export, format), has_document)
    for format, title, key in (
        ("index", "Export a printable index…", "Ctrl+Alt+I"),
        ("register", "Export the register as CSV…", "Ctrl+Alt+X"),
        ("geojson", "Export the places as GeoJSON…", "Ctrl+Alt+J"),
        ("events", "Export the events as CSV…", "Ctrl+Alt+V"),
    )
]
