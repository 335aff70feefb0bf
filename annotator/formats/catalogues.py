"""A library's catalogue, from MARC, MARCXML or a spreadsheet."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import StrPath
from annotator.formats.containers import join_chunks, plain_name, read_chunks
from annotator.formats.encoding import decode
from annotator.formats.foreign import refuse_spreadsheet
from annotator.formats.marc import Fields, read_marc, read_marcxml
from annotator.formats.safe_xml import root_name
from annotator.formats.signatures import is_marc
from annotator.formats.tables import find_table
from annotator.formats.years import Years, read_life, read_years

_COLUMNS = {
    "id": ("file", "filename", "path", "datei", "dateiname", "fichier", "htid", "id", "identifier", "volume id"),
    "year": (
        *("year", "publication year", "pub year", "year of publication", "jahr", "erscheinungsjahr", "année", "annee"),
        *("date", "publication date", "pub date", "date of publication", "datum", "rights date used"),
    ),
    "title": ("title", "titel", "titre"),
    "genre": ("genre", "gattung"),
    "author": ("author", "creator", "autor", "verfasser", "auteur"),
    "birth": ("birth", "born", "birth year", "author birth", "geburtsjahr", "naissance"),
    "death": ("death", "died", "death year", "author death", "todesjahr", "mort"),
}
# The control number, HathiTrust's volume id, and the numbers in other systems.
_MARC_IDS = (("001", ""), ("974", "u"), ("035", "a"))
_MARC_TAGS = {"001", "008", "100", "245", "260", "264", "655"}
_LITERARY_FORMS = {
    **{"0": "non-fiction", "1": "fiction", "d": "drama", "e": "essays", "f": "novels", "h": "humour", "i": "letters"},
    **{"j": "short stories", "p": "poetry", "s": "speeches"},
}
_SUFFIXES = re.compile(r"(?:\.(?:txt|xml|tei|zip|pdf|docx|hocr|html?|conll|tsv))?(?:\.(?:gz|xz|bz2))?$")


@dataclass(frozen=True, slots=True)
class Record:
    """`written` is the year as the catalogue has it. An end of its range that is not known is None."""

    ids: tuple[str, ...]
    title: str = ""
    written: str = ""
    earliest: int | None = None
    latest: int | None = None
    genre: str = ""
    author: str = ""
    birth: int | None = None
    death: int | None = None

    @property
    def year(self) -> int | None:
        """The year, if the catalogue gives just one."""
        return self.earliest if self.earliest == self.latest else None


def id_key(identifier: str) -> str:
    """What a record's id and a volume's path share, whatever their case, suffix, or HathiTrust's way with : / and ."""
    plain = unicodedata.normalize("NFC", identifier.strip().casefold()).replace("\\", "/").removeprefix("./")
    return _SUFFIXES.sub("", plain.rstrip("/"), count=1).translate(str.maketrans("+=,", ":/."))


def read_catalogue(path: StrPath, id_field: str | None = None) -> list[Record]:
    """`id_field` is the heading of a column, or a MARC field such as 001 or 035$a."""
    name, rest = plain_name(Path(path).name), read_chunks(Path(path))
    if not (head := next(rest, b"")):
        raise AnnotatorError(f"{name} is empty; export the catalogue again.")
    chunks = chain([head], rest)
    if root_name(head) or is_marc(head):
        id_fields = (_marc_field(id_field),) if id_field else _MARC_IDS
        reader = read_marc if is_marc(head) else read_marcxml
        marc = reader(name, chunks, _MARC_TAGS | {tag for tag, _ in id_fields})
        records = [_from_marc(fields, id_fields) for fields in marc]
    else:
        data = join_chunks(name, chunks)
        refuse_spreadsheet(name, data)
        records = list(_from_table(name, decode(name, data), id_field))
    if not records:
        raise AnnotatorError(f"{name} holds no records; choose a catalogue in MARC 21, MARCXML or CSV.")
    if not any(record.ids for record in records):
        raise AnnotatorError(f"No record in {name} has an id in {id_field or 'the usual field'}; name another field.")
    return records


def _from_table(name: str, text: str, id_field: str | None) -> Iterator[Record]:
    table = find_table(name, text, _COLUMNS | ({"id": (id_field,)} if id_field else {}), ("id", "year"))
    if table is None:
        raise AnnotatorError(
            f"{name} has no row with the headings {id_field or 'file'!r} and 'year'; "
            "add those headings, or name the column that holds the ids."
        )
    for row in table.rows:
        ids = tuple(table.values(row, "id"))
        written, author = table.value(row, "year"), table.value(row, "author")
        if re.fullmatch(r"[1-5]\d{4}", written):
            raise AnnotatorError(
                f"{name} has {written} as the year in line {row.line}, which may be a spreadsheet's count of days; "
                "write the year instead."
            )
        birth, death = read_life(author)
        record = Record(
            ids,
            table.value(row, "title"),
            written,
            *read_years(written),
            genre=_genre(table.value(row, "genre")),
            author=author,
            birth=read_years(table.value(row, "birth")).earliest or birth,
            death=read_years(table.value(row, "death")).latest or death,
        )
        if ids or record.earliest or record.latest:
            yield record


def _genre(written: str) -> str:
    return unicodedata.normalize("NFKC", written).lower().rstrip(".")


def _marc_field(written: str) -> tuple[str, str]:
    parts = re.fullmatch(r"(\w{3})[\s$|‡]*(\w?)", written.strip())
    if not parts:
        raise AnnotatorError(f"{written!r} is no MARC field; write it like 001 or 035$a.")
    return parts[1].upper(), "" if parts[1] < "010" else parts[2].lower() or "a"


def _from_marc(fields: Fields, id_fields: tuple[tuple[str, str], ...]) -> Record:
    def first(*places: tuple[str, str]) -> str:
        return next((value for place in places for value in fields.get(place, ())), "").strip(" /:;,.")

    fixed = next((value for value in fields.get(("008", ""), ()) if value[6:15].strip()), "").ljust(40)
    written, years = _marc_years(fixed, first(("264", "c"), ("260", "c")))
    is_book = fields["LDR", ""][0][6:8] in ("am", "tm")
    birth, death = read_life(first(("100", "d")))
    return Record(
        tuple(value.strip() for place in id_fields for value in fields.get(place, ()) if value.strip()),
        first(("245", "a")),
        written,
        *years,
        genre=_genre(first(("655", "a"))) or (_LITERARY_FORMS.get(fixed[33], "") if is_book else ""),
        author=first(("100", "a")),
        birth=birth,
        death=death,
    )


def _marc_years(fixed: str, imprint: str) -> tuple[str, Years]:
    """The coded dates of field 008, unless the imprint says more. The second may be an original's or a copyright's."""
    kind, coded, second = fixed[6], fixed[7:11], fixed[11:15]
    if kind in "cdikmqu" and second != coded:
        coded += "-" + (second if second[0] in "12" else "")
    years, printed = read_years(coded) if kind != "b" else Years(), read_years(imprint)
    if years.earliest is None:
        return imprint, printed
    first, last = printed
    is_vague = "u" in fixed[7:11] and first and last and years.earliest <= first and last <= (years.latest or last)
    return (imprint, printed) if is_vague or printed == years else (coded, years)
