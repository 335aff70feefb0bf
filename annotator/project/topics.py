"""The records that the project itself keeps. These names are in users' files, and cannot change."""

from annotator.text.ledger import REVIEWED

CALENDAR = "calendar"
UNMOVED = "unmoved"
YEAR = "year"
EXPORT = "export"

# Their key is a document's name, so they go when it goes.
DOCUMENT_TOPICS = (CALENDAR, REVIEWED, UNMOVED, YEAR)
