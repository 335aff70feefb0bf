"""A pool whose workers are those of a dask.distributed cluster."""

import logging
from collections.abc import Callable
from concurrent.futures import CancelledError, Future

from annotator.errors import AnnotatorError
from annotator.processes import Pool, ProcessDied, R, T

_CONNECT_SECONDS = 10
_SCHEDULER_GONE = "The cluster's scheduler went away; start it again and repeat the command, which resumes the run."


class ClusterPool(Pool):
    """Sends tasks to the scheduler at `address`, which itself gives those of a lost worker to the others."""

    def __init__(self, while_waiting: Callable[[], None], address: str) -> None:
        super().__init__(while_waiting)
        try:
            from distributed import Client, KilledWorker
        except ImportError as error:
            raise AnnotatorError("A scheduler needs dask.distributed; install chronicle-annotator[cluster].") from error
        # It would log a traceback for a lost scheduler, which is reported here in a sentence.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._killed_worker: type[Exception] = KilledWorker
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise AnnotatorError(f"No scheduler answers at {address}; start one, or check the address.") from error
        self._executor = self._client.get_executor(pure=False)

    def submit(self, function: Callable[[T], R], task: T) -> Future[R]:
        return self._executor.submit(function, task)

    def result(self, future: Future[R]) -> R:
        try:
            return super().result(future)
        except self._killed_worker as error:
            raise ProcessDied(str(error)) from error
        except CancelledError as error:
            raise AnnotatorError(_SCHEDULER_GONE) from error

    def worker_count(self) -> int:
        # Asked anew each time, so that workers that join are used.
        try:
            return max(1, sum(self._client.nthreads().values()))
        except (OSError, AttributeError) as error:  # A client that has lost its scheduler holds None in its place.
            raise AnnotatorError(_SCHEDULER_GONE) from error

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()
