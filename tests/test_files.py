import pytest

from annotator import AnnotatorError
from annotator.files import replacing, write_whole


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path):
    target = tmp_path / "out.xml"
    write_whole(target, b"old")
    with pytest.raises(ZeroDivisionError), replacing(target) as scratch:
        scratch.write_bytes(b"half")
        raise ZeroDivisionError
    assert (list(tmp_path.iterdir()), target.read_bytes()) == ([target], b"old")


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(AnnotatorError, match=r"out\.xml could not be written"):
        write_whole(tmp_path / "missing" / "out.xml", b"")
