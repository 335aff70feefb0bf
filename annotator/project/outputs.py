"""What a project can be written as."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from annotator import formats
from annotator.formats import Source, TeiChange, TeiOptions, VolumeDate
from annotator.formats.tei.changes import LEFT_OUT
from annotator.project.dates import Dates
from annotator.project.log import is_users
from annotator.project.names import Names
from annotator.project.versions import unmoved_in
from annotator.text import Annotation, Document, Ledger

if TYPE_CHECKING:
    from annotator.register import Register

_CONTEXT = 60
_EXAMPLES = 5


@dataclass(frozen=True)
class TeiSettings:
    """What TEI gets besides the names: by default nothing. `elements` overrides the edition's habit for a label."""

    elements: Mapping[str, str] = field(default_factory=dict)
    header: bool = False
    date: bool = False
    stand_off: bool = False

    def __post_init__(self) -> None:
        TeiOptions(self.elements)


class Writer:
    """It is given a copy of the ledger, so any thread can use it while the user goes on deciding.

    `left_out` says, for each document that has been written as TEI, what the file had no place for.
    """

    def __init__(
        self, ledger: Ledger, source_of: Callable[[str], Source], settings: TeiSettings, proposals: Sequence[Annotation]
    ) -> None:
        self.left_out: dict[str, list[TeiChange]] = {}
        self._ledger = ledger
        self._source_of = source_of
        self._settings = settings
        self._proposals = proposals
        self._register_of = cache(self._new_register)

    def tei(self, name: str) -> bytes:
        export = formats.TeiExport(*self._for_tei(name))
        if left_out := self._waiting(name) + export.left_out():
            self.left_out[name] = left_out
        return export.data

    def tei_changes(self, name: str) -> list[TeiChange]:
        return self._waiting(name) + formats.list_changes(*self._for_tei(name))

    def conll(self, name: str) -> bytes:
        from annotator.formats.conll import export_conll

        return export_conll(self._ledger.document(name), self._ledger.decided_in(name))

    def mentions(self) -> bytes:
        from annotator.formats.tables import csv_bytes

        header = "document page start end label name before after by ref key when when_by"
        return csv_bytes(header.split(), (row for name in self._ledger.documents for row in self._mention_rows(name)))

    def register(self) -> bytes:
        from annotator.register import entities_csv

        return entities_csv(self._registers())

    def events(self) -> bytes:
        from annotator.register import events_csv

        return events_csv(self._register_of)

    def index(self) -> bytes:
        from annotator.register import index_html

        return index_html(self._registers())

    def places(self) -> bytes:
        from annotator.register import linked_places

        years = {name: Dates(self._ledger).year(name) for name in self._ledger.documents}
        return linked_places(self._register_of("place"), {name: year for name, year in years.items() if year})

    def _waiting(self, name: str) -> list[TeiChange]:
        """Decisions on a layer that is turned off, or on words that a new version no longer has."""
        words = list(dict.fromkeys(lost.written for lost in unmoved_in(self._ledger, name)))
        some = ", ".join(words[:_EXAMPLES]) + ", …" * (len(words) > _EXAMPLES)
        return [TeiChange(1, LEFT_OUT, some, "", "decided on, but not in the present reading text")] if words else []

    def _new_register(self, label: str) -> "Register":
        from annotator.register import Register

        return Register(self._ledger, label, self._source_of)

    def _registers(self) -> "list[Register]":
        return [self._register_of(label) for label in self._ledger.labels() if label != "date"]

    def _mention_rows(self, name: str) -> Iterator[list[object]]:
        from annotator.calendars import is_guessed, with_dates

        document = self._ledger.document(name)
        for each in with_dates(self._ledger, name, Names(self._ledger).confirmed_in(name)):
            _, start, end = each.mention
            spans = ((start, end), (max(0, start - _CONTEXT), start), (end, end + _CONTEXT))
            words = (" ".join(document.text[first:last].split()) for first, last in spans)
            attributes = [*map(each.attributes.get, ("ref", "key", "when")), "program" * is_guessed(each)]
            yield [name, document.page_at(start), start, end, each.label, *words, each.by, *attributes]

    def _for_tei(self, name: str) -> tuple[Source, Document, list[Annotation], TeiOptions]:
        from annotator.calendars import with_dates
        from annotator.formats.tei.lists import earlier_lists
        from annotator.register import stand_off, with_edition_refs

        document, source, settings = self._ledger.document(name), self._source_of(name), self._settings
        decided = self._ledger.decided_in(name)
        # A tag that the user has not touched stays as it is, even if its spelling has a pointer elsewhere.
        lists, names = "", [each for each in decided if not is_users(each)]
        names += with_edition_refs(self._ledger, [each for each in decided if is_users(each)])
        if settings.stand_off:
            lists, pointing = stand_off(
                self._register_of, name, decided, formats.ids_in_use(source), earlier_lists(source)
            )
            names = pointing if formats.takes_lists(source) else names
        names += [proposal for proposal in self._proposals if proposal.mention.document == name]
        date = self._volume_date(name) if settings.date else None
        names = with_dates(self._ledger, name, names)
        return source, document, names, TeiOptions(settings.elements, settings.header, date, lists)

    def _volume_date(self, name: str) -> VolumeDate | None:
        dates = Dates(self._ledger)
        if year := dates.year(name):
            return VolumeDate(year, year, estimated=False)
        estimate = dates.estimate(name)
        return VolumeDate(estimate.earliest, estimate.latest) if estimate.earliest and estimate.latest else None


@dataclass(frozen=True)
class Output:
    """With no `file_name` there is a file for each document, and `render` takes that document's name."""

    title: str
    suffix: str
    render: Callable[..., bytes]
    file_name: str = ""


OUTPUTS = {
    "tei": Output("TEI", ".xml", Writer.tei),
    "conll": Output("CoNLL", ".conll", Writer.conll),
    "csv": Output("Table of mentions", ".csv", Writer.mentions, "mentions"),
    "register": Output("Table of the register", ".csv", Writer.register, "register"),
    "events": Output("Table of events", ".csv", Writer.events, "events"),
    "index": Output("Printable index", ".html", Writer.index, "index"),
    "geojson": Output("Places as GeoJSON", ".geojson", Writer.places, "places"),
}
