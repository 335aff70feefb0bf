"""The report that an unexpected error leaves behind. It is a file, and is sent nowhere."""

import platform
import traceback
import zlib
from datetime import date
from pathlib import Path

from annotator.files import write_whole
from annotator.home import data_folder


def write_report(error: BaseException) -> Path:
    """Write the traceback and the versions, and return the file. The same fault gets one file a day."""
    fault = zlib.crc32("".join(traceback.format_tb(error.__traceback__)).encode(errors="replace"))
    path = data_folder("reports") / f"{date.today()}-{type(error).__name__}-{fault:08x}.txt"
    from importlib.metadata import version  # which would add 20 ms to every launch

    versions = [f"{package} {version(package)}" for package in ("chronicle-annotator", "PySide6-Essentials")]
    lines = [*versions, f"Python {platform.python_version()}", platform.platform(), ""]
    report = "\n".join([*lines, "".join(traceback.format_exception(error))])
    write_whole(path, report.replace(str(Path.home()), "~").encode(errors="replace"))
    return path
