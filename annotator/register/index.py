"""A printable index: headwords with their pages, and see-references from the variant spellings."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from annotator.register.entity import Entity, alphabetical
from annotator.register.register import Register
from annotator.text import Ledger, Mention, spelling

_HEADINGS = {"place": "Places", "person": "Persons", "org": "Organisations", "role": "Roles", "date": "Dates"}
_MARK = "*"
_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>{title}</title>
<style>
body {{ font: 11pt/1.35 Junicode, Cardo, Georgia, serif; max-width: 60em; margin: 2em auto; padding: 0 1em }}
section {{ columns: 2 18em }}
h2 {{ column-span: all }}
h3 {{ margin: .8em 0 .2em; break-after: avoid }}
p {{ margin: 0 0 .15em 1.5em; text-indent: -1.5em; break-inside: avoid }}
a {{ color: inherit; text-decoration: none }}
footer {{ margin-top: 2em; font-size: 9pt }}
@page {{ margin: 2cm }}
</style>
<h1>{title}</h1>
{body}
</html>
"""


def index_html(registers: Iterable[Register], title: str = "Index") -> bytes:
    filled = [register for register in registers if register.entities()]
    body = [line for register in filled for line in _section(register)]
    if any(entity.needs_review for register in filled for entity in register.entities()):
        body.append(f"<footer>{_MARK} Grouped by the program, and not yet confirmed.</footer>")
    return _PAGE.format(title=escape(title), body="\n".join(body)).encode(errors="replace")


def pages_of(ledger: Ledger, mentions: Sequence[Mention]) -> str:
    """As "3, 7" or, in a project of several documents, as "Letter: 3, 7; Diary"."""
    pages: dict[str, dict[str, None]] = {}
    for document, start, _ in mentions:
        pages.setdefault(document, {})[ledger.documents[document].page_at(start)] = None
    cited = {document: ", ".join(filter(None, numbers)) for document, numbers in pages.items()}
    if len(ledger.documents) == 1:
        return "".join(cited.values())
    return "; ".join(f"{document}: {numbers}" if numbers else document for document, numbers in cited.items())


def _section(register: Register) -> Iterator[str]:
    entries = []
    for number, entity in enumerate(register.entities()):
        anchor, name = escape(f"{register.label}-{number}"), escape(entity.name)
        variants = {
            written: escape(written) + _MARK * entity.is_guessed(written)
            for written in entity.spellings
            if spelling(written) != spelling(entity.name)
        }
        entry = _entry(register.ledger, entity, [*variants.values()])
        entries.append((alphabetical(entity.name), f'<p id="{anchor}">{entry}</p>'))
        see = f'<i>see</i> <a href="#{anchor}">{name}</a>'
        entries += [(alphabetical(written), f"<p>{variant}, {see}</p>") for written, variant in variants.items()]
    yield f"<section>\n<h2>{escape(_HEADINGS.get(register.label, register.label))}</h2>"
    initial = ""
    for key, entry in sorted(entries, key=lambda pair: pair[0]):
        if key[:1] != initial:
            initial = key[:1]
            yield f"<h3>{escape(initial.upper())}</h3>"
        yield entry
    yield "</section>"


def _entry(ledger: Ledger, entity: Entity, variants: list[str]) -> str:
    remarks = ["not identified" if entity.unidentified else "", entity.note]
    if place := entity.place:
        remarks[0] = ", ".join(part for part in (place.name, place.country) if part and part != entity.name)
    parts = [
        f"<b>{escape(entity.name)}</b>{_MARK * entity.needs_review}",
        f"({', '.join(variants)})" if variants else "",
        f"<i>[{escape('; '.join(filter(None, remarks)))}]</i>" if any(remarks) else "",
        escape(pages_of(ledger, entity.mentions)) or f"{len(entity.mentions)}×",
    ]
    return " ".join(filter(None, parts))
