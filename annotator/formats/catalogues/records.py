"""A library's catalogue, from MARC, MARCXML or a spreadsheet."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from math import inf
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.catalogues.marc import Fields, read_marc, read_marcxml
from annotator.formats.catalogues.years import Years, read_imprint, read_life, read_years
from annotator.formats.containers import join_chunks, plain_name, read_chunks
from annotator.formats.safe_xml import root_name
from annotator.formats.signatures import is_marc
from annotator.formats.tables import Columns, Row, Table, Warn, find_table, log_warning, some_of, table_text

_DATE = "(?:years?|dates?|jahre?|datum|ann[ée]e|anno|año|jaar)"
_PUBLICATION = "(?:publ?|imprint|print|issue|edition|édition|erschein|druck|verlag|ausgabe|parution|impress|uitgave)"
_START = re.compile(
    f"{_DATE}?(?:from|start|begin|earliest|notbefore|min|von|début){_DATE}?|{_DATE}1|(?:first|anfangs){_DATE}"
)
_END = re.compile(f"{_DATE}?(?:to|end|until|latest|notafter|max|bis|fin){_DATE}?|last{_DATE}")
_COLUMNS: Columns = {
    "id": ("file", "filename", "path", "datei", "dateiname", "fichier", "htid", "id", "identifier", "volume id"),
    "year": (
        *("year", "publication year", "pub year", "year of publication", "jahr", "erscheinungsjahr", "année", "annee"),
        *("publication date", "pub date", "date of publication", "imprint date", "date", "datum", "rights date used"),
        re.compile(
            rf"(?!.*(?:from|start|end|to|von|bis)$)(?:\w*{_PUBLICATION}\w*{_DATE}|\w*{_DATE}\w*{_PUBLICATION}\w*)"
        ),
        re.compile(
            f"(?:dc|dcterms|sort)?(?:{_DATE}(?:yyyy|ad|ce|s)?|published|printed|issued|erschienen|datierung|datation)"
        ),
        _START,
    ),
    "start": (_START,),
    "end": (_END,),
    "title": ("title", "titel", "titre"),
    "genre": ("genre", "gattung"),
    "author": ("author", "creator", "autor", "verfasser", "auteur"),
    "birth": ("birth", "born", "birth year", "author birth", "geburtsjahr", "naissance"),
    "death": ("death", "died", "death year", "author death", "todesjahr", "mort"),
}
# The control number, HathiTrust's volume id, and the numbers in other systems.
_MARC_IDS = (("001", ""), ("974", "u"), ("035", "a"))
# Publication comes first; then production, distribution, manufacture and copyright stand in for it.
_MARC_IMPRINTS = ("264 1", "260", "264 ", "264 0", "264 2", "264 3", "264 4")
# The types of date in 008/06 whose second date ends a range. With the others it is not of this printing.
_RANGES = "cdikmqu"
_MARC_TAGS = {"001", "008", "100", "245", "260", "264", "655"}
_LITERARY_FORMS = {
    **{"0": "non-fiction", "1": "fiction", "d": "drama", "e": "essays", "f": "novels", "h": "humour", "i": "letters"},
    **{"j": "short stories", "p": "poetry", "s": "speeches"},
}
_SUFFIXES = re.compile(r"(?:\.(?:txt|xml|tei|zip|pdf|docx|hocr|html?|conll|tsv))?(?:\.(?:gz|xz|bz2))?$")


@dataclass(frozen=True, slots=True)
class Record:
    """`written` is the year as the catalogue has it. An end of its range that is not known is None.

    `warning` says which of its values were not understood.
    """

    ids: tuple[str, ...]
    title: str = ""
    written: str = ""
    earliest: int | None = None
    latest: int | None = None
    genre: str = ""
    author: str = ""
    birth: int | None = None
    death: int | None = None
    warning: str = ""

    @property
    def year(self) -> int | None:
        """The year, if the catalogue gives just one."""
        return self.earliest if self.earliest == self.latest else None


def id_key(identifier: str) -> str:
    """What a record's id and a volume's path share, whatever their case, suffix, or HathiTrust's way with : / and ."""
    plain = unicodedata.normalize("NFC", identifier.strip().casefold()).replace("\\", "/").removeprefix("./")
    return _SUFFIXES.sub("", plain.rstrip("/"), count=1).translate(str.maketrans("+=,", ":/."))


def read_catalogue(
    path: StrPath, id_field: str | None = None, year_field: str | None = None, warn: Warn = log_warning
) -> list[Record]:
    """`id_field` and `year_field` are headings of columns, or MARC fields such as 001 or 035$a."""
    name, rest = plain_name(Path(path).name), read_chunks(Path(path))
    if not (head := next(rest, b"")):
        raise AnnotatorError(f"{name} is empty; export the catalogue again.")
    chunks = chain([head], rest)
    if root_name(head) or is_marc(head):
        id_fields = (_marc_field(id_field),) if id_field else _MARC_IDS
        year_place = _marc_field(year_field) if year_field else None
        tags = _MARC_TAGS | {place[0] for place in (*id_fields, year_place) if place}
        marc = (read_marc if is_marc(head) else read_marcxml)(name, chunks, tags)
        records = [_from_marc(fields, id_fields, year_place) for fields in marc]
    else:
        table = _find_table(name, table_text(name, join_chunks(name, chunks), warn), id_field, year_field)
        records = list(_from_table(name, table))
    if not records:
        raise AnnotatorError(f"{name} holds no records; choose a catalogue in MARC 21, MARCXML or CSV.")
    if not any(record.ids for record in records):
        raise AnnotatorError(f"No record in {name} has an id in {id_field or 'the usual field'}; name another field.")
    if year_field and not any(record.written for record in records):
        raise AnnotatorError(f"No record in {name} has a year in {year_field}; name another field.")
    if doubts := [f"{' '.join(record.ids[:1])}: {record.warning}" for record in records if record.warning]:
        warn(f"{name} has values that are not understood, in {len(doubts):,} of its records. {some_of(doubts)}.")
    return records


def _find_table(name: str, text: str, id_field: str | None, year_field: str | None) -> Table:
    columns = dict(_COLUMNS) | {key: (field,) for key, field in (("id", id_field), ("year", year_field)) if field}
    if table := find_table(name, text, columns, ("id", "year")):
        return table
    for has, lacks, field in (("id", "year", year_field), ("year", "id", id_field)):
        if table := find_table(name, text, columns, (has,)):
            raise AnnotatorError(
                f"{name} has no column {field or _COLUMNS[lacks][0]!r}; name the column that holds the {lacks}s "
                f"(--{lacks}-field on the command line). It has {', '.join(filter(None, table.headings))[:300]}."
            )
    raise AnnotatorError(
        f"{name} has no row with the headings {id_field or 'file'!r} and {year_field or 'year'!r}; "
        "add those headings, or name the columns that hold the ids and the years."
    )


def _from_table(name: str, table: Table) -> Iterator[Record]:
    for row in table.rows:
        ids = tuple(table.values(row, "id"))
        written, author = _written_year(table, row), table.value(row, "author")
        if re.fullmatch(r"[1-5]\d{4}", written):
            raise AnnotatorError(
                f"{name} has {written} as the year in line {row.line}, which may be a spreadsheet's count of days; "
                "write the year instead."
            )
        birth, death = read_life(author)
        born, died = table.value(row, "birth"), table.value(row, "death")
        if ids or any(read_years(written)) or _warning(written):
            yield Record(
                ids,
                table.value(row, "title"),
                written,
                *read_years(written),
                genre=_genre(table.value(row, "genre")),
                author=author,
                birth=read_years(born).earliest or birth,
                death=read_years(died).latest or death,
                warning=_warning(written, born, died),
            )


def _written_year(table: Table, row: Row) -> str:
    """The year or, where the table has its ends in two columns, the range."""
    year = table.value(row, "year")
    if not table.columns["end"] or table.columns["end"][0] == table.columns["year"][0]:
        return year
    start, end = table.value(row, "start"), table.value(row, "end")
    if year and table.columns["start"][:1] not in ([], table.columns["year"][:1]):
        return year
    start = start or year
    if not end and table.columns["start"]:
        return start and f"{start}-"
    return start if end in ("", start) else f"{start}-{end}"


@lru_cache(maxsize=1 << 12)
def _warning(*dates: str) -> str:
    """What is not understood of a record's date, and of its author's birth and death."""
    warnings = []
    for what, written in zip(("the date", "the birth", "the death"), dates, strict=False):
        if written and not (imprint := read_imprint(written)).is_understood:
            taken = "–".join(str(end or "") for end in dict.fromkeys(imprint.years))
            outcome = f"only in part understood, and taken as {taken}" if taken else "not understood"
            warnings.append(f"{what} “{written[:60]}” is {outcome}")
    return ", and ".join(warnings)


def _genre(written: str) -> str:
    return unicodedata.normalize("NFKC", written).lower().rstrip(".")


def _marc_field(written: str) -> tuple[str, str]:
    parts = re.fullmatch(r"(\w{3})[\s$|‡]*(\w?)", written.strip())
    if not parts:
        raise AnnotatorError(f"{written!r} is no MARC field; write it like 001 or 035$a.")
    return parts[1].upper(), "" if parts[1] < "010" else parts[2].lower() or "a"


def _from_marc(fields: Fields, id_fields: tuple[tuple[str, str], ...], year_field: tuple[str, str] | None) -> Record:
    def first(tag: str, code: str) -> str:
        return next(iter(fields.get((tag, code), ())), "").strip(" /:;,.")

    fixed = next((value for value in fields.get(("008", ""), ()) if value[6:15].strip()), "").ljust(40)
    if year_field:
        written = _coded_years(fixed) if year_field[0] == "008" else first(*year_field)
    else:
        imprints = [value.strip(" /:;,.") for tag in _MARC_IMPRINTS for value in fields.get((tag, "c"), ())]
        imprint = next((each for each in imprints if any(read_years(each)) or _warning(each)), "".join(imprints[:1]))
        written = _better_date(_coded_years(fixed), imprint)
    is_book = fields["LDR", ""][0][6:8] in ("am", "tm")
    birth, death = read_life(first("100", "d"))
    return Record(
        tuple(value.strip() for place in id_fields for value in fields.get(place, ()) if value.strip()),
        first("245", "a"),
        written,
        *read_years(written),
        genre=_genre(first("655", "a")) or (_LITERARY_FORMS.get(fixed[33], "") if is_book else ""),
        author=first("100", "a"),
        birth=birth,
        death=death,
        warning=_warning(written),
    )


def _coded_years(fixed: str) -> str:
    """The dates of field 008, written as a year or a range."""
    kind = fixed[6]
    first, second = (re.sub(r"^(?:\W+|[u0]{4}|9999)$", "", date).strip() for date in (fixed[7:11], fixed[11:15]))
    if kind == "b":
        return f"{first} B.C.".strip()
    return f"{first}-{second}" if kind in _RANGES and first != second else first


def _better_date(coded: str, imprint: str) -> str:
    """The coded date, unless the imprint says more: it narrows a vague one, or is the range that a year stands for."""
    (years, is_coded), (printed, is_printed) = read_imprint(coded), read_imprint(imprint)
    if not any(years) or not is_coded:
        return imprint if any(printed) or not is_printed or is_coded else coded
    if not is_printed or not any(printed):
        return coded
    is_vague = "u" in coded[:4] or not years.earliest
    is_year = years.earliest == years.latest
    says_more = (is_vague and _is_within(printed, years)) or (is_year and _is_within(years, printed))
    return imprint if says_more or printed == years else coded


def _is_within(inner: Years, outer: Years) -> bool:
    return (outer.earliest or 0) <= (inner.earliest or 0) and (inner.latest or inf) <= (outer.latest or inf)
