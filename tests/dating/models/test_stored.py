"""A model of every format that was ever released still dates. It learned `dated_folder`, and is never written again."""

from pathlib import Path

import pytest

from annotator.dating import date_text, load_model
from annotator.dating.models.dating_model import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_model_still_dates(version, invent):
    model = load_model(Path(__file__).parent / "fixtures" / f"model-{version}.npz")
    assert (model.languages, model.chronons.starts, model.quality.volumes) == (("en",), (1650,), 50)
    years = [1610, 1650, 1690]
    assert [date_text(invent(year, "new"), model=model).year for year in years] == pytest.approx(years, abs=10)
