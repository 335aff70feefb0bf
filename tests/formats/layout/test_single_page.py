from annotator.formats.layout import Block, transcribe_blocks
from annotator.formats.transcript import SourceTag
from tests.formats.samples import names


def test_the_blocks_of_a_page_become_its_text():
    blocks = [
        Block("58", "page-number"),
        Block("Von Schwaben", "heading"),
        Block("W", "drop-capital"),
        Block("ir zogen\ngen Ulm.", names=[SourceTag(13, 16, "place")]),
        Block("Darnach", "catch-word"),
    ]
    document = transcribe_blocks(blocks).document("d")
    assert document.text == "Von Schwaben\n\nWir zogen\ngen Ulm.\n"
    assert names(document) == [("Ulm", "place")]
    assert document.pages == ((0, "58"),)
    assert document.markup == ((0, 12, "head"),)
