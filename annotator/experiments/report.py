"""The report of an experiment: a folder with its tables as CSV, its plots as PNG, and a page that shows them all."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from annotator.errors import AnnotatorError
from annotator.files import StrPath, replacing, write_whole
from annotator.formats.csv_export import write_csv

PAGE = "report.md"
_MARK = "<!-- Written by Chronicle Annotator -->"
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&]")


class Report:
    """Writes a report into `folder`. Raises `AnnotatorError` unless that is new, empty or an earlier report."""

    def __init__(self, folder: StrPath, title: str) -> None:
        self.folder = Path(folder)
        self.page = self.folder / PAGE
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            is_report = self.page.is_file() and self.page.read_bytes().startswith(_MARK.encode())
            if not is_report and any(self.folder.iterdir()):
                raise AnnotatorError(f"{folder} holds other files; choose a new folder for the report.")
        except OSError as error:
            raise AnnotatorError(f"{folder} could not be written ({error.strerror}); choose another place.") from error
        self._parts = [_MARK]
        self.paragraph(f"# {title}")

    def paragraph(self, markdown: str) -> None:
        """Add to the page, and save it."""
        self._parts.append(markdown)
        write_whole(self.page, ("\n\n".join(self._parts) + "\n").encode(errors="backslashreplace"))

    def table(
        self, name: str, title: str, header: Sequence[str], rows: Sequence[Sequence[object]], digits: int = 1
    ) -> None:
        """Add a table to the page, and save it as `name`.csv. Numbers are rounded to `digits`."""
        rounded = [[round(float(cell), digits) if isinstance(cell, float) else cell for cell in row] for row in rows]
        write_csv(self.folder / f"{name}.csv", header, rounded)
        lines = ["| " + " | ".join(map(_cell, row)) + " |" for row in (header, ["---"] * len(header), *rounded)]
        self.paragraph(f"## {title}\n\n" + "\n".join(lines))

    @contextmanager
    def plot(self, name: str, title: str) -> Iterator[Axes]:
        """Yield axes to draw on. When the block ends, the plot is saved as `name`.png and added to the page."""
        figure = Figure(figsize=(9, 4.5), layout="constrained")
        axes = figure.add_subplot(title=title)
        axes.spines[["top", "right"]].set_visible(False)
        yield axes
        if axes.get_legend_handles_labels()[1]:
            figure.legend(loc="outside right upper", frameon=False)
        with replacing(self.folder / f"{name}.png") as scratch:
            figure.savefig(scratch, dpi=110)
        self.paragraph(f"![{title}]({name}.png)")

    def bars(
        self, name: str, title: str, groups: Sequence[str], series: Mapping[str, Sequence[float]], unit: str
    ) -> None:
        """Add a bar chart, with one bar in each group for each series."""
        with self.plot(name, title) as axes:
            width = 0.8 / len(series)
            for place, (label, values) in enumerate(series.items()):
                axes.bar(np.arange(len(groups)) - 0.4 + (place + 0.5) * width, values, width, label=label)
            axes.set_xticks(range(len(groups)), groups, rotation=30, ha="right")
            axes.set_ylabel(unit)


def _cell(value: object) -> str:
    return "" if value is None else _MARKDOWN.sub(r"\\\g<0>", " ".join(str(value).split()))
