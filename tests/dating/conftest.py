from random import Random

import pytest

from annotator.files import sample
from annotator.formats import read_text

SENTENCE = "the king came to town and his men went by water with all their goods for a year of peace in that land"
# Each gives way to its successor in its own year.
CHANGES = {"vnto": ("unto", 1620), "haue": ("have", 1640), "onely": ("only", 1660), "hath": ("has", 1680)}


def invent_text(year, seed, words=300):
    """Nonsense, made up for these tests, whose spelling tells its year."""
    random = Random(seed)
    spellings = [new if year >= since else old for old, (new, since) in CHANGES.items()]
    return " ".join(random.choices(SENTENCE.split() + spellings, k=words)) + ".\n"


@pytest.fixture(scope="session")
def invent():
    return invent_text


@pytest.fixture(scope="session")
def franconia():
    return read_text(sample("franconia.txt"))


@pytest.fixture(scope="session")
def kent():
    return read_text(sample("kent.xml"))


@pytest.fixture(scope="session")
def bare(franconia):
    """German in the manner of 1648 that names no year."""
    return "".join(letter for letter in franconia[600:] if not letter.isdigit())


@pytest.fixture(scope="session")
def dated_folder(tmp_path_factory):
    """Fifty volumes of the years 1600 to 1698, with their catalogue."""
    folder = tmp_path_factory.mktemp("dated")
    years = range(1600, 1700, 2)
    for year in years:
        (folder / f"book-{year}.txt").write_text(invent_text(year, year))
    (folder / "years.csv").write_text("file,year\n" + "".join(f"book-{year}.txt,{year}\n" for year in years))
    return folder
