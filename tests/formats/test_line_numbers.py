import pytest

from annotator import Project


@pytest.mark.parametrize("name", ['Augs-<lb/><num type="line">5</num>purg', "Augs\u200bpurg"])
def test_neither_a_line_number_nor_a_space_of_no_width_splits_a_name(tmp_path, name):
    (path := tmp_path / "a.xml").write_text(
        xml := f"<TEI><text><body><p>gen {name} hin</p></body></text></TEI>", "utf-8"
    )
    with Project.for_file(path) as project:
        project.names.tag(project.search("Augspurg"), "place")
        project.export_tei("a", out := tmp_path / "out.xml")
    assert out.read_text("utf-8") == xml.replace(name, f"<placeName>{name}</placeName>")
