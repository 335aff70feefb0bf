"""An edition's pointers stay with the right names through edits, exports and new versions."""

import re

import pytest

from annotator import Project
from annotator.project import TeiSettings

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc/></teiHeader>
<text><body><p>{}</p></body>{}</text></TEI>"""


class Edition:
    def __init__(self, project, folder):
        self.project, self.folder, self.places = project, folder, project.register_of("place")

    def add(self, name, text, **listed):
        """In `text`, [Ulm|#u] is a tag with a `ref`. `listed` gives the headwords of the file's own list by id."""
        text = re.sub(r"\[(.+?)\|(.+?)]", r'<placeName ref="\2">\1</placeName>', text)
        places = "".join(f'<place xml:id="{id}"><placeName>{each}</placeName></place>' for id, each in listed.items())
        path = self.folder / f"{name}.xml"
        path.write_text(TEI.format(text, places and f"<back><listPlace>{places}</listPlace></back>"), encoding="utf-8")
        self.project.add_file(path, "de")

    def tag(self, *words):
        self.project.names.tag([hit for word in words for hit in self.project.search(word)], "place")

    def entry(self, word, name=None, number=0):
        return self.places.entity_of(self.project.search(word, name)[number])

    def export(self, name):
        path = self.folder / "out.xml"
        path.unlink(missing_ok=True)
        self.project.export_tei(name, path)
        return path.read_text(encoding="utf-8")

    def refs(self, name):
        body = self.export(name).partition("<body>")[2].partition("</body>")[0]
        return [f"{words}{ref}" for ref, words in re.findall(r'<placeName(?: ref="(.*?)")?>(.*?)<', body)]

    def take_exports_as_sources(self):
        for name, xml in {name: self.export(name) for name in self.project.documents}.items():
            (self.folder / f"{name}.xml").write_text(xml, encoding="utf-8")
            self.project.sources.update(name)

    def groups(self):
        return [(each.name, [mention.document for mention in each.mentions]) for each in self.places.entities()]


@pytest.fixture
def edition(tmp_path):
    with Project.create(tmp_path / "p.annot") as project:
        yield Edition(project, tmp_path)


def test_two_files_lists_may_give_one_id_to_places_that_end_alike(edition):
    edition.add("a", "Zu [Bamberg|#p1].", p1="Bamberg")
    edition.add("b", "Von [Nürnberg|#p1] gen Bamberg.", p1="Nürnberg")
    edition.tag("Bamberg")
    assert edition.refs("b") == ["Nürnberg#p1", "Bamberg"]
    assert edition.groups() == [("Bamberg", ["a", "b"]), ("Nürnberg", ["b"])]


def test_an_id_that_no_letter_defines_is_one_entry_whatever_the_words(edition):
    edition.add("a", "Zu [Ofen|#buda].")
    edition.add("b", "In der [Hauptstadt|#buda].")
    assert edition.groups() == [("Ofen", ["a", "b"])]


def test_a_new_file_does_not_take_over_an_edited_entry(edition):
    edition.add("b", "Zu [Bamberg|#p1].", p1="Bamberg")
    edition.places.set_note(edition.entry("Bamberg"), "a see")
    edition.add("a", "Zu [London|#p1].", p1="London")
    assert [(each.name, each.note) for each in edition.places.entities()] == [("Bamberg", "a see"), ("London", "")]
    assert edition.refs("b") == ["Bamberg#p1"]


def test_removing_a_file_leaves_the_pointers_of_another(edition):
    edition.add("a", "Zu [London|#p1].", p1="London")
    edition.add("b", "Zu [Bamberg|#p1].", p1="Bamberg")
    edition.places.set_note(edition.entry("Bamberg"), "a see")
    edition.project.sources.remove("a")
    assert edition.refs("b") == ["Bamberg#p1"]


def test_a_split_undoes_a_merge_of_two_of_the_editions_entries(edition):
    edition.add("a", "Von [Ofen|#o] gen [Pest|#p].")
    merged = edition.places.merge(edition.entry("Ofen"), edition.entry("Pest"))
    edition.places.split(merged, merged.spellings["Pest"])
    assert edition.refs("a") == ["Ofen#o", "Pest#p"]


@pytest.mark.parametrize("leaving", ["Lauben", "Laubenn"])
def test_either_half_of_a_wrong_group_may_be_split_off(edition, leaving):
    edition.add("a", "Von [Lauben|#l] gen Laubenn.", l="Lauben im Tal")
    edition.tag("Laubenn")
    entry = edition.entry("Lauben")
    edition.places.split(entry, entry.spellings[leaving])
    assert edition.refs("a") == ["Lauben#l", "Laubenn"]
    assert [each.name for each in edition.places.entities()] == ["Lauben im Tal", "Laubenn"]


def test_a_new_name_in_a_merged_entry_gets_the_pointer_of_its_spelling_or_else_the_first_entrys(edition):
    edition.add("a", "Von [Pest|#p] gen [Ofen|#o], Pest, Ofen vnd Etzelburg.")
    edition.tag("Pest", "Ofen", "Etzelburg")
    edition.places.merge(edition.entry("Ofen"), edition.entry("Pest"), edition.entry("Etzelburg"))
    assert edition.refs("a") == ["Pest#p", "Ofen#o", "Pest#p", "Ofen#o", "Etzelburg#o"]


def test_an_entry_keeps_its_pointer_when_its_only_tag_is_moved_out(edition):
    edition.add("a", "Von [Pest|#o] gen Ofen.")
    edition.tag("Ofen")
    edition.places.move(edition.entry("Ofen").mentions, edition.entry("Pest"))
    edition.places.move(edition.project.search("Pest"), "Pest")
    assert edition.refs("a") == ["Pest", "Ofen#o"]


def test_a_moved_name_keeps_no_pointer_of_its_old_entry(edition):
    tags = (f'<placeName ref="geo:{id}" corresp="#{id}">{id.title()}</placeName>' for id in ("ofen", "pest", "pest"))
    edition.add("a", " vnd ".join(tags))
    edition.places.move(edition.project.search("Pest")[1], edition.entry("Ofen"))
    assert re.findall(r'ref="geo:(\w+)" corresp="#(\w+)"', edition.export("a"))[2] == ("ofen", "ofen")


def test_namesakes_in_two_files_stay_apart_when_their_exports_come_back(edition):
    edition.project.exports.settings = TeiSettings(stand_off=True)
    edition.add("a", "Zu Zell am See.")
    edition.add("b", "Zu Zell an der Mosel.")
    edition.tag("Zell")
    edition.places.set_note(edition.places.split(edition.entry("Zell"), edition.project.search("Zell", "b")), "Mosel")
    edition.places.set_note(edition.entry("Zell", "a"), "Pinzgau")
    edition.take_exports_as_sources()
    assert [edition.entry("Zell", name).note for name in "ab"] == ["Pinzgau", "Mosel"]


def test_a_guess_stays_a_guess_when_its_export_comes_back(edition):
    edition.project.exports.settings = TeiSettings(stand_off=True)
    edition.add("a", "Von Wirtzburg gen Wirtzburgk.")
    edition.tag("Wirtzburg")
    edition.take_exports_as_sources()
    assert len(edition.places.to_review()) == 1
    assert "resp=" in edition.export("a")


@pytest.mark.parametrize("verb", ["move", "split"])
def test_an_edit_reaches_the_entry_that_its_first_mention_has_left(edition, verb):
    edition.add("a", "Babylon, das alte Babylon.")
    edition.tag("Babylon")
    places, babylon = edition.places, edition.entry("Babylon")
    first = babylon.mentions[:1]
    places.move(first, "Cairo") if verb == "move" else places.split(babylon, first, "Cairo")
    places.set_note(babylon, "on the Euphrates")
    assert [(each.name, each.note) for each in places.entities()] == [("Babylon", "on the Euphrates"), ("Cairo", "")]


def test_an_entry_of_moved_names_keeps_its_headword_when_its_export_comes_back(edition):
    edition.project.exports.settings = TeiSettings(stand_off=True)
    edition.add("a", "Von Babylon gen Memphis.")
    edition.tag("Babylon", "Memphis")
    edition.places.move(edition.project.search("Babylon"), "Cairo")
    edition.take_exports_as_sources()
    edition.places.merge(edition.entry("Babylon"), edition.entry("Memphis"))
    assert edition.groups() == [("Cairo", ["a", "a"])]
    assert edition.refs("a") == ["Babylon#place-cairo", "Memphis#place-cairo"]


def test_the_id_of_an_entry_in_one_file_is_not_its_namesakes_in_another(edition):
    edition.project.exports.settings = TeiSettings(stand_off=True)
    edition.add("a", "Zu Zell am See.")
    edition.add("b", "Von Zell an der Mosel gen Zell am See.")
    edition.tag("Zell")
    mosel = edition.places.split(edition.entry("Zell"), edition.project.search("Zell", "b")[:1])
    edition.places.set_note(mosel, "Mosel")
    edition.take_exports_as_sources()
    for name in "ab":
        assert edition.export(name) == (edition.folder / f"{name}.xml").read_text(encoding="utf-8")


def test_no_name_points_at_a_guessed_entry_that_is_gone(edition):
    edition.project.exports.settings = TeiSettings(stand_off=True)
    edition.add("a", "Zu Wirtzburgk.")
    edition.tag("Wirtzburgk")
    edition.take_exports_as_sources()
    edition.add("b", "Zu [Wirtzburg|geo:w].")
    assert edition.entry("Wirtzburgk").needs_review
    assert edition.refs("a") == ["Wirtzburgk"]


def test_a_list_does_not_keep_the_pointer_of_what_was_split_off(edition):
    edition.project.exports.settings = TeiSettings(stand_off=True)
    edition.add("a", "Von [Ofen|geo:o] gen [Pest|geo:p].")
    edition.places.merge(edition.entry("Ofen"), edition.entry("Pest"))
    edition.take_exports_as_sources()
    edition.places.split(edition.entry("Ofen"), edition.project.search("Pest"))
    assert re.findall(r">(geo:\w)</idno>", edition.export("a")) == ["geo:o", "geo:p"]
