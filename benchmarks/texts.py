"""The texts that the window, the commands and the API are timed on."""

import json
import lzma
import time
from collections.abc import Callable
from pathlib import Path

SIZES = (7_600, 76_000, 760_000)
LETTERS = (100, 1000)


def write_texts(corpora: Path, folder: Path) -> dict[str, Path]:
    """German travel accounts and other books, joined or cut to size. A letter has 300 words."""
    words: list[str] = []
    for corpus in ("de-erara", "de-dta"):
        with lzma.open(corpora / "dating" / f"{corpus}.jsonl.xz", "rt", encoding="utf-8") as volumes:
            while len(words) < max(SIZES) and (line := volumes.readline()):
                words += json.loads(line)["body"].replace("\n", "\n ").split(" ")
                words = [word for word in words if word.strip()]

    def write(path: Path, start: int, count: int) -> Path:
        path.parent.mkdir(exist_ok=True)
        path.write_text(" ".join(words[start : start + count]).replace("\n ", "\n"), "utf-8")
        return path

    texts = {f"{size:,} words": write(folder / f"book-{size}.txt", 0, size) for size in SIZES}
    for count in LETTERS:
        letters = [write(folder / f"letters-{count}" / f"letter-{n}.txt", n * 300, 300) for n in range(count)]
        texts[f"{count:,} documents"] = letters[0].parent
    return texts


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start
