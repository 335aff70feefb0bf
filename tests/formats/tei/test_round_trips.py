import random
import re
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from annotator.errors import AnnotatorError
from annotator.formats import LAYERS, TeiOptions, VolumeDate, export_tei, from_bytes, load, read
from annotator.text import LABELS, Annotation, Mention, State
from annotator.text.spans import snapped

NEW = dict.fromkeys(LABELS, "new")
ATOMS = ["Ulm", "und", "S.", " ", " ", "\r\n  ", "-", "ſ𝔄", "u\u0364", "&amp;", "&#x17F;", "<lb/>", '<lb break="no"/>']
ATOMS += ["<pb n='2'/>", "<!-- <p> -->", "<?pi ?>", "<gap><desc>•</desc></gap>", "<fw>B 2</fw>"]
ATOMS += ['<lb break="yes"/>', "-<lb/>=", "<delSpan/>", "<anchor/>", '<ref type="note">1</ref>']
SEALED_ATOMS = ["<w>Jan</w>", "<w>S<hi>ix</hi></w>", "<ex>en</ex>", "<pc>-</pc>"]
SHELLS = ["<hi  rend='a>b'>{}</hi>", "<seg>{}</seg>", "<note>{}</note>", "<del>{}</del>", "<orgName>{}</orgName>"]
SHELLS += ["<choice> <abbr>x</abbr> <expan>{}</expan></choice>", "<app><lem>{}</lem> <rdg>y</rdg></app>"]
SHELLS += ["<subst><del>z</del><add>{}</add></subst>", "<restore><del>{}</del></restore>", "<surplus>{}</surplus>"]


def bodies(atoms):
    def joined(parts):
        return st.lists(parts, min_size=1, max_size=5).map("".join)

    phrases = st.recursive(
        joined(st.sampled_from(atoms)),
        lambda inner: joined(inner | st.builds(str.format, st.sampled_from(SHELLS), inner)),
        max_leaves=8,
    )
    blocks = st.sampled_from(["<p>a {}</p>", "<lg><l>{}</l><l>b</l></lg>", "<p>c<list><item>{}</item></list>d</p>"])
    return joined(st.builds(str.format, blocks, phrases))


def with_spans_linked(body):
    """The first `delSpan` ends at the first `anchor`, and so on."""
    for number in range(3):
        body = body.replace("<delSpan/>", f'<delSpan spanTo="#s{number}"/>', 1)
        body = body.replace("<anchor/>", f'<anchor xml:id="s{number}"/>', 1)
    return body


def random_names(text, seed, count):
    dice = random.Random(seed)
    starts = [dice.randrange(len(text)) for _ in range(count)]
    spans = [(start, min(len(text), start + dice.choice([1, 3, 8, 20, 90]))) for start in starts]
    return [Annotation(Mention("test", *span), dice.choice(LABELS)) for span in spans]


def without_new_tags(data):
    return re.sub(rb"</?new\b[^>]*>", b"", data)


@settings(max_examples=200)
@given(bodies(ATOMS + SEALED_ATOMS), st.integers(), st.booleans())
def test_removing_the_new_tags_gives_the_source(edition, body, seed, all_layers):
    opened = edition.of(with_spans_linked(body), tuple(LAYERS) if all_layers else ("text",))
    assert opened.export() == opened.source.data
    exported = opened.export(*random_names(opened.text, seed, 6), elements=NEW)
    etree.fromstring(exported)
    assert without_new_tags(exported) == opened.source.data


@settings(max_examples=200)
@given(bodies(ATOMS), st.integers(), st.sampled_from([("text",), tuple(LAYERS)]))
def test_an_export_is_read_back_with_its_names_and_exports_unchanged(edition, body, seed, layers):
    opened = edition.of(with_spans_linked(body), layers)
    names = random_names(opened.text, seed, 4)
    exported = opened.export(*names)
    again = edition(exported, layers)
    assert again.text == opened.text
    spans = {(*snapped(opened.text, *name.mention[1:]), name.label) for name in [*names, *opened.document.names]}
    found = {(*snapped(again.text, *name.mention[1:]), name.label) for name in again.document.names}
    assert found == {span for span in spans if span[0] < span[1]}
    assert again.export(*names) == exported


@given(bodies(ATOMS + SEALED_ATOMS), st.integers())
def test_a_name_that_was_widened_is_not_tagged_again(edition, body, seed):
    opened = edition.of(with_spans_linked(body))
    names = random_names(opened.text, seed, 1)
    exported = opened.export(*names)
    assert edition(exported).export(*names) == exported


def well_formed(corpora):
    for path in sorted((corpora / "tei").glob("*/*.xml")):
        if path.name in ("An633T.xml", "G_16850731.xml"):
            with pytest.raises(AnnotatorError, match=path.name):
                read(load(path), "test")
        else:
            yield load(path)


def test_real_editions_come_back_whole(corpora):
    for source in well_formed(corpora):
        document = read(source, "test")
        assert export_tei(source, document, document.names) == source.data
        names = [Annotation(name.mention, "own") for name in random_names(document.text, 0, 200)]
        exported = export_tei(source, document, [*document.names, *names], TeiOptions({"own": "new"}))
        assert exported.count(b"<new") >= 150
        assert without_new_tags(exported) == source.data, source.name
        assert read(from_bytes(source.name, exported), "test").text == document.text


@pytest.mark.skipif(not shutil.which("jing"), reason="jing is not installed")
def test_valid_files_stay_valid(corpora, tmp_path):
    def invalid(files):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        command = ["jing", corpora / "schemas/tei_all.rng", *(tmp_path / name for name in files)]
        report = subprocess.run(command, capture_output=True, text=True).stdout
        return {name for name in files if f"{name}:" in report}

    sources = [source for source in well_formed(corpora) if b"<TEI.2" not in source.data]
    unfit = invalid({source.name: source.data for source in sources})
    sources = [source for source in sources if source.name not in unfit]
    sources += map(load, (corpora / "unlabelled").glob("*.txt"))
    exports = {}
    for source in sources:
        document = read(source, "test")
        decisions = random_names(document.text, 1, 200)
        decisions += [Annotation(name.mention, name.label, State.REJECTED) for name in document.names[::2]]
        decisions += [Annotation(name.mention, "role", attributes=name.attributes) for name in document.names[::4]]
        decisions += [Annotation(name.mention, "org", State.PROPOSED) for name in random_names(document.text, 2, 20)]
        exports[source.name] = export_tei(source, document, decisions, TeiOptions(date=VolumeDate(1600, 1620)))
    assert len(exports) >= 10
    assert not invalid(exports)
