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

MAX_BYTES = 256 << 20

# Raised by a release in which any file gives another text or other names, so that projects offer the new reading.
READERS_VERSION = 2


@dataclass(frozen=True)
class ReadOptions:
    """With no `encoding`, loading chooses one and notes it here. `layers` matter only to TEI."""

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
    if size > MAX_BYTES:
        raise AnnotatorError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MB; split it into volumes.")
