"""Mentions grouped into entities; links to gazetteers; events; and their exports."""

from annotator.lexicons import Place
from annotator.register.entity import Entity, shown
from annotator.register.events import Event, Events
from annotator.register.export.index import index_html, pages_of
from annotator.register.export.linked_places import linked_places
from annotator.register.export.references import with_edition_refs
from annotator.register.export.stand_off import stand_off
from annotator.register.export.tables import entities_csv, events_csv
from annotator.register.places.links import Candidate, Linker
from annotator.register.places.outlines import MAP_CREDIT, MAP_LAYERS, outlines
from annotator.register.places.positions import typed_place
from annotator.register.register import Register

__all__ = [
    "MAP_CREDIT",
    "MAP_LAYERS",
    "Candidate",
    "Entity",
    "Event",
    "Events",
    "Linker",
    "Place",
    "Register",
    "entities_csv",
    "events_csv",
    "index_html",
    "linked_places",
    "outlines",
    "pages_of",
    "shown",
    "stand_off",
    "typed_place",
    "with_edition_refs",
]
