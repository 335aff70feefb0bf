"""The records that the project itself keeps. These names are in users' files, and cannot change."""

from annotator.text.ledger import CALENDAR, LIST_EDITS, REVIEWED, YEAR

UNMOVED = "unmoved"
CONFLICT = "conflict"
EXPORT = "export"
LAYERS = "layers"
REMOVED = "removed"

# Their key is a document's name, so they go when it goes.
DOCUMENT_TOPICS = (CALENDAR, LIST_EDITS, REVIEWED, UNMOVED, YEAR)
