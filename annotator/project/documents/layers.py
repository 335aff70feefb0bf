"""Which layers of a project's TEI documents are under review, and how much lies in the others."""

from collections import Counter
from dataclasses import replace

from annotator.formats import DEFAULT_LAYERS, ReadOptions
from annotator.formats.source import TEI
from annotator.progress import Progress, unwatched
from annotator.project.documents.incoming import Incoming
from annotator.project.documents.sources import Sources
from annotator.project.storage.log import Log
from annotator.project.storage.topics import LAYERS


class ProjectLayers:
    def __init__(self, log: Log, sources: Sources) -> None:
        self._log, self._sources = log, sources
        # By the row of a source: the words in each layer that is not read, and the share of all that is read.
        self._counts: dict[int, tuple[dict[str, int], float]] = {}

    @property
    def options(self) -> ReadOptions:
        """How a new document is read: with the layers that were chosen for the whole project."""
        return ReadOptions(layers=self._log.records(LAYERS).get("", DEFAULT_LAYERS))

    def choose(self, layers: tuple[str, ...]) -> list[str]:
        """Review these of `formats.LAYERS` in every document, also later ones. Returns the documents read anew.

        Raises `AnnotatorError` for an unknown layer.
        """
        self._sources.update_all(read := self.reread(layers), layers)
        return list(read)

    def reread(self, layers: tuple[str, ...], progress: Progress = unwatched) -> dict[str, Incoming]:
        """The slow half of `choose`, which any thread can run."""
        layers = ReadOptions(layers=layers).layers  # which refuses an unknown one
        names, read = list(self._log.documents), {}
        for done, name in enumerate(names):
            progress(done, len(names))
            format, options = self._sources.format_and_options(name)
            if format == TEI and set(options.layers) != set(layers):
                read[name] = self._sources.reread(name, replace(options, layers=layers))
        return read

    def count(self, progress: Progress = unwatched) -> None:
        """Count the unread words of the documents that are not counted yet. Any thread can do it."""
        from annotator.formats.tei.reader.unread import unread_words

        documents = dict(self._log.documents)
        for name, version in list(self._log.versions.items()):
            if version.source not in self._counts and name in documents:
                progress(0, 0)
                unread = unread_words(self._log.store.source(version.source))
                read = len(documents[name].text.split()) if unread else 1
                self._counts[version.source] = unread, read / (read + sum(unread.values()))

    def unread(self) -> dict[str, int] | None:
        """The words in each layer that is not under review, in all documents; None until they are counted."""
        total: Counter[str] = Counter()
        for version in self._log.versions.values():
            if version.source not in self._counts:
                return None
            total.update(self._counts[version.source][0])
        return total

    def share_read(self, name: str) -> float | None:
        """The share of a document's words that is under review; None until they are counted."""
        counted = self._counts.get(self._log.version(name).source)
        return counted[1] if counted else None
