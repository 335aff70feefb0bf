"""What one project learned, for another: a few decided passages of each spelling, from which any release can learn."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from annotator.errors import AnnotatorError
from annotator.files import StrPath, write_whole
from annotator.text import Annotation, Change, Document, Ledger, Mention, State, spelling

FORMAT = 1
KIND = "chronicle-annotator lessons"
LESSONS = "lessons"
FIELDS = ("label", "state", "language", "before", "name", "after")
_EACH = 3  # passages for each label, spelling and answer
_AROUND = 60  # characters on either side of a name


def save_lessons(ledger: Ledger, path: StrPath) -> int:
    """Write the lessons of all labels, loaded ones included, and return their number.

    Raises `AnnotatorError` if the path holds anything other than lessons, or cannot be written.
    """
    if Path(path).is_file() and Path(path).stat().st_size:
        try:
            _read(path)
        except AnnotatorError:
            raise AnnotatorError(
                f"{path} holds no lessons, or those of a newer release; choose another name."
            ) from None
    passages = [passage for loaded in ledger.records(LESSONS).values() for passage in loaded]
    seen: Counter[tuple[str, str, str]] = Counter()
    for label in ledger.labels():
        for (name, start, end), decision in ledger.decisions(label).items():
            document = ledger.document(name)
            text = document.text
            key = label, decision.state, spelling(text[start:end])
            seen[key] += 1
            if seen[key] <= _EACH:
                around = text[max(0, start - _AROUND) : start], text[start:end], text[end : end + _AROUND]
                passages.append(
                    dict(zip(FIELDS, (label, str(decision.state), document.language, *around), strict=True))
                )
    write_whole(path, json.dumps({"kind": KIND, "format": FORMAT, "passages": passages}, indent=1).encode())
    return len(passages)


def _is_passage(passage: Any) -> bool:
    whole = isinstance(passage, dict) and all(isinstance(passage.get(key), str) for key in FIELDS)
    return whole and passage["state"] in (State.ACCEPTED, State.REJECTED)


def _read(path: StrPath) -> list[dict[str, str]]:
    not_lessons = AnnotatorError(f"{path} is not a file of lessons; choose one that was saved from a project.")
    try:
        stored = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise AnnotatorError(f"{path} could not be read ({error.strerror}); choose another file.") from error
    except (ValueError, RecursionError) as error:
        raise not_lessons from error
    if not isinstance(stored, dict) or stored.get("kind") != KIND or not isinstance(stored.get("format"), int):
        raise not_lessons
    if stored["format"] > FORMAT:
        raise AnnotatorError(f"{path} has format {stored['format']}, from a newer release; update the program.")
    passages = stored.get("passages")
    if not isinstance(passages, list) or not all(map(_is_passage, passages)):
        raise not_lessons
    return passages


def load_lessons(ledger: Ledger, path: StrPath) -> int:
    """Add a file's lessons to the project, as one undo step, and return their number.

    They teach, but decide nothing in its documents. Raises `AnnotatorError` if the file holds no lessons.
    """
    passages, name = _read(path), Path(path).name
    earlier = ledger.records(LESSONS).get(name, [])  # another project's file may bear the same name
    merged = {tuple(passage[key] for key in FIELDS): passage for passage in earlier + passages}
    ledger.commit(Change(f"Load the lessons of {name}", records={(LESSONS, name): list(merged.values())}))
    return len(passages)


def loaded_lessons(ledger: Ledger) -> list[Document]:
    """The loaded passages as a document for each language, under a name that no document of a project has."""
    by_language = defaultdict(list)
    for loaded in ledger.records(LESSONS).values():
        for passage in loaded:
            by_language[passage["language"]].append(passage)
    documents = []
    for language, passages in by_language.items():
        name, pieces, names, length = f"\0{language}", [], [], 0
        for passage in passages:
            start = length + len(passage["before"])
            mention = Mention(name, start, start + len(passage["name"]))
            names.append(Annotation(mention, passage["label"], State(passage["state"])))
            pieces.append(f"{passage['before']}{passage['name']}{passage['after']}\n\n")
            length += len(pieces[-1])
        documents.append(Document(name, "".join(pieces), language, names=tuple(names)))
    return documents
