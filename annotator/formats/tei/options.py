"""What the user may choose about a TEI export."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from annotator.errors import AnnotatorError

XML_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)


@dataclass(frozen=True)
class VolumeDate:
    """The years between which a volume was made. `estimated` marks them as the program's."""

    earliest: int
    latest: int
    estimated: bool = True

    @property
    def year(self) -> int | None:
        """The one year, if a person has given it."""
        return self.earliest if self.earliest == self.latest and not self.estimated else None


@dataclass(frozen=True)
class TeiOptions:
    """`TeiOptions(**asdict(options))` gives the same options again, also by way of JSON.

    `elements` maps a label to an element; `rs` and `name` get the label as their type. `header` records the
    program even where no pointer needs it. `stand_off` is XML without a namespace: the children of `standOff`.
    `habits` gives the element and type that the edition's other files use for a label. Without `keep_proposals`,
    the source's undecided proposals are taken out.
    """

    elements: Mapping[str, str] = field(default_factory=dict)
    header: bool = False
    date: VolumeDate | None = None
    stand_off: str = ""
    habits: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    keep_proposals: bool = True

    def __post_init__(self) -> None:
        if isinstance(self.date, Mapping):
            object.__setattr__(self, "date", VolumeDate(**self.date))
        object.__setattr__(self, "habits", {label: tuple(style) for label, style in self.habits.items()})
        for label, element in self.elements.items():
            if not XML_NAME.fullmatch(element):
                raise AnnotatorError(f"{element!r} cannot be the element for {label}; choose a name such as rs.")
