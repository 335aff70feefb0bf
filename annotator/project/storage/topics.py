"""The records that the project itself keeps. These names are in users' files, and cannot change."""

from annotator.text.ledger import CALENDAR, REVIEWED, YEAR

UNMOVED = "unmoved"
CONFLICT = "conflict"
EXPORT = "export"
LAYERS = "layers"
LIST_EDITS = "list-edits"
REMOVED = "removed"

# Their key is a document's name, so they go when it goes.
DOCUMENT_TOPICS = (CALENDAR, LIST_EDITS, REVIEWED, UNMOVED, YEAR)
