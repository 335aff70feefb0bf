import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    """No test sees the projects or the settings of whoever runs it."""
    monkeypatch.setenv("ANNOTATOR_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora, which is not part of the repository."""
    folder = os.environ.get("ANNOTATOR_CORPORA")
    if not folder:
        pytest.skip("ANNOTATOR_CORPORA is not set")
    return Path(folder)


@pytest.fixture
def slow_scorer(tmp_path, monkeypatch):
    """Installs the scorers of review/slow_scorer.py as "slow" and "faulty", and gives their folder."""
    from annotator.classifiers import scorers
    from annotator.review.caches import free_all

    (info := tmp_path / "site" / "slow_scorer-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: slow-scorer\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[annotator.scorers]\nslow = slow_scorer:SLOW\nfaulty = slow_scorer:FAULTY\n"
    )
    shutil.copy(Path(__file__).parent / "review" / "slow_scorer.py", info.parent)
    monkeypatch.syspath_prepend(info.parent)
    scorers.cache_clear()
    yield info.parent
    sys.modules.pop("slow_scorer", None)
    scorers.cache_clear()
    free_all()
