"""An editor's desk: a project on one TEI file of our own."""

from annotator import Mention, Project
from annotator.formats import ReadOptions
from annotator.text import Annotation

HEADER = (
    "<teiHeader><fileDesc><titleStmt><title>Test</title></titleStmt><publicationStmt><p>None</p></publicationStmt>"
    "<sourceDesc><p>None</p></sourceDesc></fileDesc></teiHeader>"
)
P5 = f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER}<text><body>{{}}</body></text></TEI>'
P4 = f"<TEI.2>{HEADER}<text><body>{{}}</body></text></TEI.2>"
SURFACES = f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER}<sourceDoc>{{}}</sourceDoc></TEI>'


class Desk:
    """A project on one file."""

    def __init__(self, folder, xml):
        self.path, self.out = folder / "edition.xml", folder / "out.xml"
        self.path.write_text(xml, encoding="utf-8")
        self.project = Project.create(folder / "edition.annot")
        self.name = self.project.add_file(self.path, language="de")
        self.names = self.project.names

    def at(self, words):
        start = self.project.text(self.name).index(words)
        return self.project.document(self.name).name, start, start + len(words)

    def said(self, words, label="place"):
        return Annotation(Mention(*self.at(words)), label)

    def tag(self, *words, label="place"):
        return self.names.tag([self.said(each).mention for each in words], label)

    def confirmed(self):
        return [(self.project.ledger.written(each.mention), each.label) for each in self.names.confirmed_in(self.name)]

    def export(self):
        self.left_out = self.project.export_tei(self.name, self.out)
        return self.out.read_text(encoding="utf-8")

    def take(self, xml):
        self.path.write_text(xml, encoding="utf-8")
        return [lost.written for lost in self.project.sources.update(self.name)]

    def read_layers(self, *layers):
        sources = self.project.sources
        return [lost.written for lost in sources.update(self.name, sources.reread(self.name, ReadOptions("", layers)))]
