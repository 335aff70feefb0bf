"""A file as a project stores it, and the choices with which it is read."""

from dataclasses import dataclass, field

from annotator.errors import AnnotatorError

# The names of the formats in `registry.FORMATS` that other code asks for.
TEI = "tei"
PAGES = "pages"
VERBATIM = "verbatim"

LAYERS = {
    "text": "The text",
    "notes": "The author's notes",
    "commentary": "The editor's commentary and bibliography",
    "deletions": "Deletions",
    "variants": "Variants",
}
DEFAULT_LAYERS = ("text", "notes")

# Of a file once it is unpacked, or of the pages of a volume together. Set by hand.
MAX_BYTES = 256 << 20

# Goes up in each release in which a file gives another text or other names, so that projects offer the new reading.
READERS_VERSION = 2


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Raises `AnnotatorError` for a layer that is not in `LAYERS`.

    `encoding` is a name such as "cp1250". Without one, `load` chooses it, and notes it in the options of the source
    where the file does not state it. `layers` are the parts of a TEI file that go into the reading text.
    """

    encoding: str = ""
    layers: tuple[str, ...] = DEFAULT_LAYERS

    def __post_init__(self) -> None:
        # JSON gives the layers back as a list.
        object.__setattr__(self, "layers", tuple(self.layers))
        for layer in self.layers:
            if layer not in LAYERS:
                raise AnnotatorError(f"There is no layer {layer!r}; choose among {', '.join(LAYERS)}.")


@dataclass(frozen=True)
class Source:
    """All that is needed to read a document again and to export it. `format` is a name in the registry."""

    name: str
    data: bytes = field(repr=False)
    format: str
    options: ReadOptions = ReadOptions()


def check_size(name: str, size: int) -> None:
    """Raise `AnnotatorError` if `size` bytes are more than `MAX_BYTES`."""
    if size > MAX_BYTES:
        raise AnnotatorError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MB; split it into volumes.")
