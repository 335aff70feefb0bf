"""One function over many tasks, in order: in this process, in several, or on a dask.distributed cluster."""

import logging
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor, wait
from multiprocessing import get_context, parent_process
from threading import Thread, active_count, current_thread, main_thread
from typing import Any, TypeVar

from annotator.errors import AnnotatorError

Task = TypeVar("Task")
Result = TypeVar("Result")

# Tasks under way for each worker: enough that none idles behind a slow one, few enough that memory stays flat.
_AHEAD = 4
_PATIENCE = 0.2
_GONE = "The cluster's scheduler went away; start it again and repeat the command, which resumes the run."


class Crashed(Exception):
    """A task ended the process that ran it."""


class Workers:
    """Runs tasks in this process. `waiting` is called now and then while a result is awaited, and may raise."""

    crashes: tuple[type[Exception], ...] = ()

    def __init__(self, waiting: Callable[[], None]) -> None:
        self._waiting = waiting

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[tuple[Task, Future[Result]]]:
        """Each task with its future, for `result`."""
        pending: deque[tuple[Task, Future[Result]]] = deque()
        for task in tasks:
            pending.append((task, self.submit(work, task)))
            while len(pending) > _AHEAD * self.count():
                yield pending.popleft()
        yield from pending

    def result(self, future: Future[Result]) -> Result:
        while not wait([future], _PATIENCE).done and not future.cancelled():
            self._waiting()
        try:
            return future.result()
        except self.crashes as error:
            raise Crashed from error
        except CancelledError as error:
            raise AnnotatorError(_GONE) from error

    def submit(self, work: Callable[[Task], Result], task: Task) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(work(task))
        return future

    def count(self) -> int:
        return 0

    def close(self) -> None:
        """End what was started."""


class Processes(Workers):
    crashes = (BrokenExecutor,)

    def __init__(self, waiting: Callable[[], None], count: int) -> None:
        super().__init__(waiting)
        self._count = count
        self._pool = self._start()

    def _start(self) -> Executor:
        # A fork spares the imports, but would inherit the locks of other threads, such as the window's.
        may_fork = sys.platform == "linux" and current_thread() is main_thread() and active_count() == 1
        return ProcessPoolExecutor(self._count, get_context("fork" if may_fork else "spawn"), _prepare_process)

    def submit(self, work: Callable[[Task], Result], task: Task) -> Future[Result]:
        try:
            return self._pool.submit(work, task)
        except BrokenExecutor:
            self._pool = self._start()
            return self._pool.submit(work, task)

    def count(self) -> int:
        return self._count

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _prepare_process() -> None:
    import numpy  # noqa: F401  (its BLAS must be loaded to be limited)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    # Ctrl-C is for the parent to handle, and a parent that is killed must leave no worker behind.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with, args=(parent_process(),), daemon=True).start()


def _end_with(parent: Any) -> None:
    parent.join()
    os._exit(1)


class Cluster(Workers):
    """The scheduler itself gives the tasks of a lost worker to the others."""

    def __init__(self, waiting: Callable[[], None], address: str) -> None:
        super().__init__(waiting)
        try:
            from distributed import Client, KilledWorker
        except ImportError as error:
            raise AnnotatorError("A scheduler needs dask.distributed; install chronicle-annotator[cluster].") from error
        # It would log a traceback for a lost scheduler, which is reported here in a sentence.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self.crashes = (KilledWorker,)
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise AnnotatorError(f"No scheduler answers at {address}; start one, or check the address.") from error
        self._executor = self._client.get_executor(pure=False)

    def submit(self, work: Callable[[Task], Result], task: Task) -> Future[Result]:
        return self._executor.submit(work, task)

    def count(self) -> int:
        """Asked anew each time, so that workers that join are used."""
        try:
            return max(1, sum(self._client.nthreads().values()))
        except (OSError, AttributeError) as error:  # A client that has lost its scheduler holds None in its place.
            raise AnnotatorError(_GONE) from error

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
