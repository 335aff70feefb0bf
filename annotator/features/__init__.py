"""Contexters and feature modules, each registered by name."""

from annotator.features.contexters import CONTEXTERS, SIDES, Contexter, Neighbour
from annotator.features.corpus import Corpus
from annotator.features.registry import Module, Trait, modules

__all__ = ["CONTEXTERS", "SIDES", "Contexter", "Corpus", "Module", "Neighbour", "Trait", "modules"]
