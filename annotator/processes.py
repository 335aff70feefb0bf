"""A process for work that would hold the interpreter, such as training a CRF."""

import os
import threading
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from annotator.errors import AnnotatorError
from annotator.progress import Cancelled, Progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

T = TypeVar("T")


class WorkerProcess:
    """Starts with the first call, and again if it has died. Calls block, so they belong on a thread."""

    def __init__(self) -> None:
        self._running: tuple[BaseProcess, Connection] | None = None
        self._closed = False
        self._lock, self._turn = threading.Lock(), threading.Lock()

    def call(self, function: Callable[..., T], *arguments: object, progress: Progress | None = None) -> T:
        """A `progress` is handed on to the function under that name."""
        with self._turn:
            return self._call(function, arguments, progress)

    def _call(self, function: Callable[..., T], arguments: tuple[object, ...], progress: Progress | None) -> T:
        for _ in range(2):
            connection = self._connect()
            try:
                connection.send((function, arguments, progress is not None))
                while (reply := connection.recv())[0] == "progress" and progress:
                    progress(*reply[1])
            except (EOFError, OSError):
                self._end()
                continue
            if reply[0] == "failed":
                raise reply[1]
            return reply[1]
        raise AnnotatorError(
            "Work in the background was ended twice, perhaps for lack of memory; close other programs."
        )

    def close(self) -> None:
        """End it for good. A call that is waiting raises `Cancelled`."""
        self._closed = True
        self._end()

    def _connect(self) -> "Connection":
        import multiprocessing

        with self._lock:
            if self._closed:
                raise Cancelled
            if not self._running:
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs,), name="annotator worker", daemon=True)
                process.start()
                theirs.close()
                self._running = process, ours
            return self._running[1]

    def _end(self) -> None:
        with self._lock:
            if self._running:
                process, _ = self._running
                process.kill()
                process.join()
                self._running = None


def _serve(connection: "Connection") -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(3)  # behind the window, yet not starved when other programs fill the machine
    try:
        while True:
            connection.send(_outcome(connection, *connection.recv()))
    except (EOFError, OSError, KeyboardInterrupt):
        return


def _outcome(connection: "Connection", function: Callable[..., Any], arguments: Any, watched: bool) -> tuple[str, Any]:
    options = {"progress": lambda *parts: connection.send(("progress", parts))} if watched else {}
    try:
        return "done", function(*arguments, **options)
    except AnnotatorError as error:
        return "failed", error
    except Exception:
        return "failed", RuntimeError(f"In the worker process:\n{traceback.format_exc()}")


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
