"""The report that an unexpected error leaves behind. It is a file, and is sent nowhere."""

import platform
import traceback
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from annotator.files import write_whole
from annotator.project import data_folder


def write_report(error: BaseException) -> Path:
    path = data_folder("reports") / f"{datetime.now():%Y-%m-%d-%H%M%S}.txt"
    versions = [f"{package} {version(package)}" for package in ("chronicle-annotator", "PySide6-Essentials")]
    lines = [*versions, f"Python {platform.python_version()}", platform.platform(), ""]
    report = "\n".join([*lines, "".join(traceback.format_exception(error))])
    write_whole(path, report.replace(str(Path.home()), "~").encode(errors="replace"))
    return path
