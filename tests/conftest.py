import os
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
