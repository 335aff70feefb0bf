"""The texts that the window, the commands and the API are timed on."""

from pathlib import Path

from training.corpora import dated_volumes

SIZES = (7_600, 76_000, 760_000)  # words of a book
LETTER_COUNTS, LETTER_WORDS = (100, 1000), 300


def write_texts(corpora: Path, folder: Path) -> dict[str, Path]:
    """Write German travel accounts and other books, joined or cut to size. Returns each size's file or folder."""
    words: list[str] = []
    for source in ("erara", "dta"):
        for volume in dated_volumes(corpora, "de", source):
            if len(words) >= max(SIZES):
                break
            words += filter(str.strip, volume["body"].replace("\n", "\n ").split(" "))

    def write(path: Path, start: int, count: int) -> Path:
        path.parent.mkdir(exist_ok=True)
        path.write_text(" ".join(words[start : start + count]).replace("\n ", "\n"), "utf-8")
        return path

    texts = {f"{size:,} words": write(folder / f"book-{size}.txt", 0, size) for size in SIZES}
    for count in LETTER_COUNTS:
        letters = [
            write(folder / f"letters-{count}" / f"letter-{n}.txt", n * LETTER_WORDS, LETTER_WORDS) for n in range(count)
        ]
        texts[f"{count:,} documents"] = letters[0].parent
    return texts
