"""The table of features. Each is a module with `COMMANDS` and perhaps `PANELS`; menus list them in this order."""

from importlib import import_module

from annotator.gui.commands import Command
from annotator.gui.panels import Panel

FEATURES = (
    "documents.opening",
    "documents.exporting",
    "documents.tei",
    "documents.backups",
    "documents.document_list",
    "documents.source",
    "documents.conflicts",
    "lists.history",
    "reading.tagging",
    "reviewing.deciding",
    "reviewing.labels",
    "reviewing.teaching",
    "reviewing.settings",
    "lists.rows",
    "lists.search",
    "lists.names",
    "register.view",
    "register.editing",
    "register.linking",
    "map.panel",
    "register.exports",
    "dating.panel",
    "dates.panel",
    "events.panel",
    "dating.library",
    "dating.training",
    "reading.navigation",
    "shell.appearance",
    "help",
)

_MODULES = [import_module(f"annotator.gui.{feature}") for feature in FEATURES]

COMMAND_GROUPS: list[list[Command]] = [module.COMMANDS for module in _MODULES]
PANELS: list[type[Panel]] = [panel for module in _MODULES for panel in getattr(module, "PANELS", ())]
