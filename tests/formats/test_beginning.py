import pytest

from annotator.formats import read_text
from annotator.formats.beginning import read_beginning


@pytest.mark.parametrize(
    ("frame", "part"),
    [
        ("{}", "gen Würzburg "),
        ("<TEI><!-- <old> --><text><body>{}</body></text></TEI>", '<p>gen <lb n="1"/><hi>Würzburg</hi></p>'),
    ],
)
def test_a_long_file_is_read_in_part(tmp_path, frame, part):
    (path := tmp_path / "book").write_text(frame.format(part * 20_000), encoding="utf-8")
    beginning, whole = read_beginning(tmp_path), read_text(path)
    assert whole.startswith(beginning) and 1000 < len(beginning) < len(whole)
