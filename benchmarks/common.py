"""What several benchmarks share. Those that are started by their path import it as `common`."""

import time
from collections.abc import Callable

# Proposals are measured on so many words of each of these editions. The priors learned from none of them.
REVIEWED_EDITIONS = ("ssrq-zurich", "hipe2020-de", "ssrq-fribourg", "lake-district", "topres19th-en")
BOOK_WORDS = 76_000


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    """Return how long `work` takes, by default on the wall clock."""
    start = clock()
    work()
    return clock() - start


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    """Return the processor time of `work(*arguments)`."""
    return seconds(lambda: work(*arguments), time.process_time)


def repeated(data: bytes, count: int, start: int, end: int) -> bytes:
    """Return `data` with the part from `start` up to `end` written `count` times."""
    return data[:start] + data[start:end] * count + data[end:]
