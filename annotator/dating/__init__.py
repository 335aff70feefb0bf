"""When a volume was printed: cues, chronons, the models, and the run over a library."""

from annotator.dating.chronons import DEFAULT_CHRONONS, Chronons, read_chronons
from annotator.dating.estimation.date_evidence import Evidence
from annotator.dating.estimation.estimate import Estimate, date_text
from annotator.dating.library.catalogue import Catalogue, Verdict
from annotator.dating.library.date_tables import Summary, ranked_contradictions, table_paths, write_dates
from annotator.dating.library.run import DateRow, date_folder
from annotator.dating.models.dating_model import SHIPPED_LANGUAGES, DatingModel, Quality, load_model
from annotator.dating.training.from_folder import TrainingResult, train

__all__ = [
    "DEFAULT_CHRONONS",
    "SHIPPED_LANGUAGES",
    "Catalogue",
    "Chronons",
    "DateRow",
    "DatingModel",
    "Estimate",
    "Evidence",
    "Quality",
    "Summary",
    "TrainingResult",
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
