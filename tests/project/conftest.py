import pytest

from annotator import Mention, Project
from tests.project.desks import Desk


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "letters.annot") as project:
        project.add_text("letter", "Wir zogen von Ulm gen Bamberg vnd wider gen Ulm.", language="de")
        yield project


@pytest.fixture
def find():
    def find(project, name, words, skip=0):
        start = -1
        for _ in range(skip + 1):
            start = project.text(name).index(words, start + 1)
        return Mention(name, start, start + len(words))

    return find


@pytest.fixture
def desk(tmp_path):
    opened = []

    def desk(xml):
        folder = tmp_path / str(len(opened))
        folder.mkdir()
        opened.append(Desk(folder, xml))
        return opened[-1]

    yield desk
    for each in opened:
        each.project.close()
