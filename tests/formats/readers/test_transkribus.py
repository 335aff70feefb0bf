"""Transkribus's tags, from PAGE to TEI. All samples are ours."""

import shutil
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from annotator.formats import TeiExport, TeiOptions, export_tei, from_bytes, read
from annotator.text import Annotation, Mention, State
from tests.formats.samples import (
    line,
    names,
    opened,
    page,
    region,
    volume,
)


def tag(name, offset, length, **properties):
    said = "".join(f" {key}:{value};" for key, value in properties.items())
    return f"{name} {{offset:{offset}; length:{length};{said}}} "


def exported(data, options=TeiOptions()):  # noqa: B008
    source = from_bytes("sample", data)
    document = read(source, "d")
    return export_tei(source, document, document.names, options)


def tree(data):
    return etree.fromstring(data.replace(b" xmlns=", b" n="))


def target(root, element, key):
    return root.xpath("id($id)", id=root.find(f".//body//{element}").get(key)[1:])[0]


def parts(element):
    return [(part.tag, part.text) for part in element.iter() if part.text]


@pytest.mark.parametrize(("key", "first", "second"), [("wikiData", "Q1", "Q2"), ("lastname", "Bol", "Hals")])
def test_continued_tags_that_differ_stay_apart(key, first, second):
    said = zip(("Jan", "Bol", "Frans", "Hals"), (first, first, second, second), strict=True)
    lines = (line(text, tag("person", 0, len(text), continued="true", **{key: value})) for text, value in said)
    assert names(opened(page(region("".join(lines))))) == [("Jan\nBol", "person"), ("Frans\nHals", "person")]


def test_a_tag_goes_on_over_regions_and_pages_but_not_over_other_words():
    first, second = (region(line(text, tag("place", 0, len(text), continued="true"))) for text in ("Lei-", "den"))
    note = region(line("Nota"), 'type="marginalia"')
    for data in page(first, note, second), volume(page(first, note), page(second)):
        assert names(opened(data)) == [("Lei-\nden", "place")]
    assert len(opened(page(first, region(line("en")), second)).names) == 2


@pytest.mark.parametrize(
    ("said", "when"),
    [
        ({"year": 1648, "month": 5, "day": 15}, "1648-05-15"),
        ({"year": 800, "month": 12}, "0800-12"),
        ({"year": 1648, "month": 0, "day": 0}, "1648"),
        ({"year": 1648, "day": 15}, "1648"),
        ({"month": 2, "day": 29}, "--02-29"),
        ({"day": 3}, "---03"),
        ({"year": 1648, "month": 2, "day": 30}, None),
        ({"year": "c. 1648"}, None),
    ],
)
def test_a_date_gets_as_much_of_its_day_as_is_given(said, when):
    root = tree(exported(page(region(line("Pasen", tag("date", 0, 5, **said))))))
    assert root.find(".//body//date").get("when") == when
    if not when:
        kept = {feature.get("name"): feature[0].text for feature in target(root, "date", "ana")}
        assert kept == {key: str(value) for key, value in said.items()}


PERSON = {"firstname": r"Anna\u0020Maria", "lastname": "Schurman", "dateOfBirth": 1607, "notice": "&lt;sic>"}
TAGGED = page(
    region(line("Utrecht", tag("place", 0, 7, country="NL")), 'type="header"'),
    region(
        line("Juffr. S. te Utr.", tag("person", 0, 9, **PERSON) + tag("abbrev", 0, 6, expansion="Juffrouw"))
        + line("Keulen", tag("place", 0, 6, placeName="Köln") + tag("sic", 0, 6, correction="Ceulen"))
        + line("ende  meer", tag("textStyle", 0, 4, bold="true", fontSize="0.0") + tag("gap", 5, 0, reason="torn"))
        + line("schip", tag("boat", 0, 5, tons=90) + tag("comment", 0, 5, comment="check"))
    ),
)


def test_properties_reach_the_tei():
    root = tree(exported(TAGGED))
    assert parts(target(root, "persName", "corresp")) == [
        ("forename", "Anna Maria"),
        ("surname", "Schurman"),
        ("birth", "1607"),
        ("note", "<sic>"),
    ]
    assert parts(root.find(".//persName/choice")) == [("abbr", "Juffr."), ("expan", "Juffrouw")]
    assert parts(root.find(".//placeName/choice")) == [("sic", "Keulen"), ("corr", "Ceulen")]
    assert parts(target(root, "fw/placeName", "corresp")) == [("country", "NL")]
    assert parts(target(root, "rs", "ana")) == [("string", "90")]
    assert parts(target(root, "seg", "ana")) == [("string", "check")]
    assert (root.find(".//hi").attrib, root.find(".//gap").attrib) == ({"rend": "bold"}, {"reason": "torn"})


def test_properties_follow_a_moved_edge_and_are_reported_when_they_go():
    source = from_bytes("sample", page(region(line("Heer Cats", tag("person", 5, 4, firstname="Jacob")))))
    document = read(source, "d")
    rejected = replace(document.names[0], state=State.REJECTED)
    widened = TeiExport(source, document, [rejected, Annotation(Mention("d", 0, 9), "person")])
    assert parts(target(tree(widened.data), "persName", "corresp")) == [("forename", "Jacob")]
    assert widened.left_out() == []
    [change] = TeiExport(source, document, [rejected]).left_out()
    assert change.words == "Cats"
    assert "Jacob" in change.after


KINDS = "person place date organization boat abbrev sic unclear add del supplied speech textStyle gap comment reg"
KEYS = "firstname country year month expansion correction alternative reason place bold ref 1st"
PROPERTIES = st.dictionaries(st.sampled_from(KEYS.split()), st.sampled_from(["true", "7", "a b", "&amp;", r"\u0001"]))
TAGS = st.tuples(st.sampled_from(KINDS.split()), st.integers(0, 9), st.integers(0, 9), PROPERTIES)
PAGES = st.lists(st.lists(TAGS, max_size=4), min_size=1, max_size=3).map(
    lambda lines: page(
        *(
            region(line("aan de Maas", "".join(tag(*own[:3], **own[3]) for own in tags)), f'type="{kind}"')
            for tags, kind in zip(lines, ("paragraph", "footnote", "footer"), strict=False)
        )
    )
)


@given(PAGES)
def test_tags_only_add_markup(data):
    body = tree(exported(data)).find(".//body")
    etree.strip_elements(body, "expan", "corr", "fw", with_tail=False)
    for alternative in body.xpath(".//choice/unclear[2]"):
        alternative.text = ""
    assert "".join(body.itertext()).split() == opened(data).text.split()


@pytest.mark.skipif(not shutil.which("jing"), reason="jing is not installed")
def test_the_tei_is_valid(corpora, tmp_path):
    files = [exported(TAGGED), exported(TAGGED, TeiOptions(header=True))]

    @settings(max_examples=200)
    @given(PAGES)
    def collect(data):
        files.append(exported(data))

    collect()
    paths = [tmp_path / f"{number}.xml" for number in range(len(files))]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)
    check = subprocess.run(["jing", corpora / "schemas/tei_all.rng", *paths], capture_output=True, text=True)
    assert (check.stdout, check.returncode) == ("", 0)
