import subprocess
import sys

import pytest

from annotator.errors import AnnotatorError
from annotator.formats.safe_xml import MAX_DEPTH, parse_xml

LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 10}">' for level in range(1, 13))
BOMBS = {
    "laughs": f"<!DOCTYPE TEI [{LAUGHS}]><TEI><p>&e12;</p></TEI>",
    "in an attribute": f'<!DOCTYPE TEI [{LAUGHS}]><TEI n="&e12;"><p>x</p></TEI>',
    "in a default": f'<!DOCTYPE TEI [{LAUGHS}<!ATTLIST p n CDATA "&e12;">]><TEI><p>x</p></TEI>',
    "quadratic": f'<!DOCTYPE TEI [<!ENTITY e "{"a" * 100_000}">]><TEI><p>{"&e;" * 100_000}</p></TEI>',
    "circular": '<!DOCTYPE TEI [<!ENTITY a "&b;"><!ENTITY b "&a;">]><TEI><p>&a;</p></TEI>',
    "chain": "<!DOCTYPE TEI ["
    + "".join(f'<!ENTITY e{link} "&e{link + 1};">' for link in range(50_000))
    + ']><TEI n="&e0;"/>',
    "nesting": f"<TEI>{'<hi>' * 100_000}x{'</hi>' * 100_000}</TEI>",
}
UNDER_CAPS = """
import resource, sys
from annotator.errors import AnnotatorError
from annotator.formats import read_text
from annotator.formats.safe_xml import parse_xml
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in sys.argv[1:]:
    for reader in (read_text, lambda path: parse_xml(path, open(path, "rb").read())):
        try:
            reader(path)
        except AnnotatorError:
            print("refused")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")
def test_bombs_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    paths = [tmp_path / f"{name}.xml" for name in BOMBS]
    for path in paths:
        path.write_text(BOMBS[path.stem])
    done = subprocess.run([sys.executable, "-c", UNDER_CAPS, *paths], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["refused"] * 2 * len(BOMBS)


def test_no_other_file_is_read(edition, tmp_path):
    (tmp_path / "other.txt").write_text("Bern")
    (tmp_path / "other.dtd").write_text('<!ENTITY declared "Bern">')
    xml = (
        f'<!DOCTYPE TEI SYSTEM "{(tmp_path / "other.dtd").as_uri()}" '
        f'[<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]><TEI><p>Ulm &other; &declared;</p></TEI>'
    )
    assert edition(xml).text == "Ulm \ufffd \ufffd"
    with pytest.raises(AnnotatorError, match="not well-formed"):
        parse_xml("test.xml", xml.encode())


@pytest.mark.parametrize("element", ["hi", "note", "div type='editorial'"])
def test_the_deepest_nesting_allowed_is_read(edition, element):
    depth = MAX_DEPTH - 1
    xml = f"<TEI>{f'<{element}>' * depth}Ulm{f'</{element.split()[0]}>' * depth}</TEI>"
    opened = edition(xml, ("text", "notes", "commentary"))
    assert b"<placeName>Ulm" in opened.export(opened.accept("Ulm"))


def test_malformed_xml_is_reported_with_its_place(edition):
    with pytest.raises(
        AnnotatorError, match=r"test\.xml is not well-formed XML at line 2, column 9 \(mismatched tag\)"
    ):
        edition("<TEI>\n<p>Ulm</q></TEI>")
    with pytest.raises(AnnotatorError, match=r"test\.xml is not in utf-8 at line 2"):
        edition("<TEI>\n<p>Zürich</p></TEI>".encode("cp1252"))
