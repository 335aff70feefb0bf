"""From the lines and blocks of pages to a reading text. The readers of paged formats share it."""

from annotator.formats.layout.blocks import PageLayout, TextBlock, TextLine
from annotator.formats.layout.single_page import Block, transcribe_blocks

__all__ = ["Block", "PageLayout", "TextBlock", "TextLine", "transcribe_blocks"]
