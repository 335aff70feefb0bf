"""Why no window can open on this machine, in one sentence."""

import ctypes
import os
import re
import sys
from pathlib import Path

from annotator.errors import AnnotatorError

_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)
_WAY_OUT = "start it on a desktop (on a server, install xvfb), or see “annotator --help” for what works without one"


def require() -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise AnnotatorError(f"There is no display to open the window on; {_WAY_OUT}.")


def library_named_in(loader_error: str) -> str:
    found = re.search(r"(lib[\w.+-]+\.so[\d.]*): (cannot open shared object|file too short)", loader_error)
    return found[1] if found else ""


def advice_on(library: str) -> str:
    return f"The window needs the system library {library}; on Debian or Ubuntu run: sudo apt install {_PACKAGES}"


def diagnosis(plugins: Path) -> str:
    """Return why Qt could not use X11. Qt does not say, so this loads its plugin and reads the loader's error."""
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except OSError as error:
        if library := library_named_in(str(error)):
            return advice_on(library)
    return f"The display cannot be reached; {_WAY_OUT}."
