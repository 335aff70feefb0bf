"""Mentions grouped into entities; links to gazetteers; events; and their exports."""

from annotator.lexicons import Place
from annotator.register.entity import Entity, shown
from annotator.register.events import Event, Events
from annotator.register.index import index_html, pages_of
from annotator.register.linked_places import linked_places
from annotator.register.links import Candidate, Linker
from annotator.register.outlines import MAP_CREDIT, MAP_LAYERS, outlines
from annotator.register.positions import typed_place
from annotator.register.references import with_edition_refs
from annotator.register.register import Register
from annotator.register.stand_off import stand_off
from annotator.register.tables import entities_csv, events_csv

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
