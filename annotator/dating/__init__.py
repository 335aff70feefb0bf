"""When a volume was printed: cues, chronons, the models, and the run over a library."""

from annotator.dating.catalogue import Catalogue, Verdict
from annotator.dating.chronons import DEFAULT_CHRONONS, Chronons, read_chronons
from annotator.dating.estimate import Estimate, date_text
from annotator.dating.evidence import Evidence
from annotator.dating.library import Row, date_folder
from annotator.dating.model import SHIPPED_LANGUAGES, DatingModel, Quality, load_model
from annotator.dating.own_model import Trained, train
from annotator.dating.tables import Summary, ranked_contradictions, table_paths, write_dates

__all__ = [
    "DEFAULT_CHRONONS",
    "SHIPPED_LANGUAGES",
    "Catalogue",
    "Chronons",
    "DatingModel",
    "Estimate",
    "Evidence",
    "Quality",
    "Row",
    "Summary",
    "Trained",
    "Verdict",
    "date_folder",
    "date_text",
    "load_model",
    "ranked_contradictions",
    "read_chronons",
    "table_paths",
    "train",
    "write_dates",
]
