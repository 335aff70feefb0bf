"""A printable index: headwords with their pages, and see-references from the variant spellings."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

from annotator.register.entity import Entity
from annotator.register.export.filing import alphabetical, printed, surname_first
from annotator.register.register import Register
from annotator.text import Ledger, Mention

_HEADINGS = {"place": "Places", "person": "Persons", "org": "Organisations", "role": "Roles", "date": "Dates"}
_GUESS_MARK = "*"
_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>{title}</title>
<style>
body {{ font: 11pt/1.35 Junicode, Cardo, Georgia, serif; max-width: 60em; margin: 2em auto; padding: 0 1em }}
section {{ columns: 2 18em; column-gap: 2em }}
section + section {{ break-before: page }}
h2 {{ column-span: all }}
h3 {{ margin: .8em 0 .2em; break-after: avoid }}
p {{ margin: 0 0 .15em 1.5em; text-indent: -1.5em; break-inside: avoid }}
a {{ color: inherit; text-decoration: none }}
footer {{ margin-top: 2em; font-size: 9pt }}
@media print {{ body {{ margin: 0; padding: 0; font-size: 10pt }} }}
@page {{ margin: 2cm; @bottom-center {{ content: counter(page); font: 9pt Georgia, serif }} }}
</style>
<h1>{title}</h1>
{body}
</html>
"""


class _IndexLine(NamedTuple):
    key: str  # to sort by
    html: str
    entity_number: int
    is_reference: bool = False


def index_html(registers: Iterable[Register], title: str = "Index") -> bytes:
    """Return the index as an HTML page, with a section for each register that has entities."""
    filled = [register for register in registers if register.entities()]
    body = [line for register in filled for line in _section(register)]
    if any(entity.needs_review for register in filled for entity in register.entities()):
        body.append(f"<footer>{_GUESS_MARK} Grouped by the program, and not yet confirmed.</footer>")
    return _PAGE.format(title=escape(title), body="\n".join(body)).encode(errors="replace")


def pages_of(ledger: Ledger, mentions: Sequence[Mention]) -> str:
    """Return the mentions' pages as "3, 7–9" or, in a project of several documents, as "Letter: 3, 7; Diary"."""
    pages: dict[str, dict[str, None]] = {}
    for document, start, _ in mentions:
        pages.setdefault(document, {})[ledger.documents[document].page_at(start)] = None
    cited = {document: _in_runs(filter(None, numbers)) for document, numbers in pages.items()}
    if len(ledger.documents) == 1:
        return "".join(cited.values())
    return "; ".join(f"{document}: {numbers}" if numbers else document for document, numbers in cited.items())


def _in_runs(pages: Iterable[str]) -> str:
    runs: list[list[str]] = []
    for page in pages:
        if runs and runs[-1][-1].isdecimal() and page == str(int(runs[-1][-1]) + 1):
            runs[-1].append(page)
        else:
            runs.append([page])
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)


def _section(register: Register) -> Iterator[str]:
    entities = register.entities()
    headwords = {alphabetical(_filed(entity, entity.name)) for entity in entities}
    lines = sorted(
        (line for number, entity in enumerate(entities) for line in _lines(register, entity, number, headwords)),
        key=lambda line: (line.key, line.is_reference),
    )
    yield f"<section>\n<h2>{escape(_HEADINGS.get(register.label, register.label))}</h2>"
    initial = ""
    for _, neighbours in groupby(lines, lambda line: line.entity_number):
        # A reference to the entry right beside it would tell the reader nothing.
        run = list(neighbours)
        for line in [line for line in run if not line.is_reference] or run:
            if line.key[:1] != initial:
                initial = line.key[:1]
                yield f"<h3>{escape(initial.upper())}</h3>"
            yield line.html
    yield "</section>"


def _lines(register: Register, entity: Entity, number: int, headwords: set[str]) -> Iterator[_IndexLine]:
    """Yield the entry, and a reference to it from each other spelling and from the name of its linked place."""
    anchor, name = escape(f"{register.label}-{number}"), _filed(entity, entity.name)
    own = printed(entity.name).casefold()
    variants = {
        each: _GUESS_MARK * entity.is_guessed(each) for each in entity.spellings if printed(each).casefold() != own
    }
    yield _IndexLine(
        alphabetical(name), f'<p id="{anchor}">{_entry_html(register.ledger, entity, name, variants)}</p>', number
    )
    others = {entity.place.name: ""} if entity.place else {}
    for other, mark in (others | {_filed(entity, written): mark for written, mark in variants.items()}).items():
        if (key := alphabetical(other)) != alphabetical(name):
            see = f'<i>{"see also" if key in headwords else "see"}</i> <a href="#{anchor}">{escape(name)}</a>'
            yield _IndexLine(key, f"<p>{escape(other)}{mark}, {see}</p>", number, is_reference=True)


def _filed(entity: Entity, name: str) -> str:
    """Return a name as the index files it. Only a person's that the user has not typed has its surname put first."""
    is_inverted = entity.label == "person" and name in entity.spellings
    return surname_first(printed(name)) if is_inverted else printed(name)


def _entry_html(ledger: Ledger, entity: Entity, name: str, variants: dict[str, str]) -> str:
    remarks = ["not identified" if entity.unidentified else "", entity.note]
    if place := entity.place:
        remarks[0] = ", ".join(part for part in (place.name, place.country) if part and part != name)
    parts = [
        f"<b>{escape(name)}</b>{_GUESS_MARK * entity.needs_review}",
        f"({', '.join(escape(printed(written)) + mark for written, mark in variants.items())})" if variants else "",
        f"<i>[{escape('; '.join(filter(None, remarks)))}]</i>" if any(remarks) else "",
        escape(pages_of(ledger, entity.mentions)) or f"{len(entity.mentions)}×",
    ]
    return " ".join(filter(None, parts))
