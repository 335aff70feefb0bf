import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator import AnnotatorError, read_date
from annotator.calendars import Calendar, find_dates, tables, tei_attributes
from annotator.calendars.lexing.numerals import read_roman
from annotator.calendars.lexing.vocabulary import saint
from annotator.calendars.lexing.words import phrase_of


def whens(*arguments, **options):
    return [reading.when for reading in read_date(*arguments, **options).readings]


@pytest.mark.parametrize(
    ("letters", "value"),
    [("iiij", 4), ("M.D.XLVIII", 1548), ("CIƆ IƆC XX", 1620), ("xvc xxv", 1525), ("mild", None), ("", None)],
)
def test_roman_numerals(letters, value):
    assert read_roman(letters) == value


@pytest.mark.parametrize(
    ("language", "text", "when"),
    [
        ("de", "zinstag nach Martini", "1525-11-14"),
        ("de", "den 24. Hornung 1648", "1648-02-24"),
        ("de", "den iiij. 7bris M.D.XLVIII", "1548-09-04"),
        ("de", "Am Oſtermontag", "1525-04-17"),
        ("de", "an S. Vrbans Abend anno etc. XXXVo", "1535-05-24"),
        ("de", "am letzten Brachmonats im vierzehenhundert und nün und achtzigosten jar", "1489-06-30"),
        ("de", "unser Frawen Tag zu Herbſt", "1525-09-08"),
        ("de", "acht Tag nach Pfingſten", "1525-06-11"),
        ("de", "Mitt-\nwoch vor Lichtmeß, als man zalt nach Christi Geburt 1530", "1530-01-26"),
        ("de", "im Weinmonat 1631", "1631-10"),
        ("de", "12.5.1650", "1650-05-12"),
        ("de", "6./16. Novembris 1632", "1632-11-06"),
        ("de", "Sankt Martini, haben wir", "1525-11-11"),
        ("en", "the xxvth daye of Iune 1576", "1576-06-25"),
        ("en", "May the 3d, 1790", "1790-05-03"),
        ("en", "25 Ianuarie 1553/4", "1554-01-25"),
        ("en", "Michaelmas euen", "1525-09-28"),
        ("en", "Lady Day", "1525-03-25"),
        ("en", "the second Sunday after Trinity", "1525-06-25"),
        ("en", "12 May 3 Hen. VIII", "1511-05-12"),
        ("en", "1 March 3 Hen. VIII", "1512-03-01"),
        ("en", "last day of August, in the fifteenth yeare of the reigne of Queene Elizabeth", "1573-08-31"),
        ("fr", "le vingt et uniesme jour d'aoust, l'an mil cinq cens quatre vingt dix sept", "1597-08-21"),
        ("fr", "7 sept. 1650", "1650-09-07"),
        ("fr", "la veille de la Toussaint", "1525-10-31"),
        ("fr", "uff Mentag nach Letare 1520", "1520-03-19"),
        ("nl", "den drie en twintichsten dach van hoymaent", "1525-07-23"),
        ("nl", "Sinte Jans avont", "1525-06-23"),
        ("la", "pridie Kalendas Novembris anno M.D.VIII", "1508-10-31"),
        ("la", "iij idus Maii, anno domini millesimo trecentesimo quintodecimo, indictione xiij", "1315-05-13"),
        ("la", "vi kal. Martii 1524", "1524-02-24"),
        ("la", "v kal. Martii 1524", "1524-02-26"),
        ("la", "feria quinta infra octavas Pasce", "1525-04-20"),
        ("la", "in octava Epiphanie", "1525-01-13"),
        ("la", "nonis Aprilis, pontificatus Johannis pape XXII anno quinto", "1321-04-05"),
        (None, "le 3 juillet 1620", "1620-07-03"),
    ],
)
def test_a_written_date_gives_its_day(language, text, when):
    assert read_date(text, language, 1525).when == when


@pytest.mark.parametrize("text", ["", "Würzburg", "nächsten Mittwoch", "31. Februar 1600", "anno 1648 " * 200])
def test_what_names_no_day_is_none(text):
    assert read_date(text, "de", 1525) is None


def test_with_no_year_a_fixed_day_is_still_read():
    assert read_date("Martini", "de").when == "--11-11"
    assert read_date("Pfingsten", "de") is None


def test_both_calendars_are_offered_until_something_decides():
    def gregorian(text, **options):
        return [reading.gregorian for reading in read_date(text, "de", **options).readings]

    assert gregorian("5. Maij 1645") == ["1645-05-15", "1645-05-05"]
    assert gregorian("5. Maij 1645", calendar="julian") == ["1645-05-15"]
    assert gregorian("5. Maij 1645 ſt. n.", calendar="julian") == ["1645-05-05"]
    assert gregorian("Freytag den 5. Maij 1645") == ["1645-05-05"]
    assert gregorian("5./15. Maij 1645", calendar="gregorian") == ["1645-05-15"]
    assert gregorian("24. Febr./6. Martij 1645") == ["1645-03-06"]


def test_the_start_of_the_year():
    assert whens("12 February 1576", "en") == ["1576-02-12", "1577-02-12"]
    assert whens("12 February 1576", "en", new_year="annunciation") == ["1577-02-12"]
    assert whens("Tuesday 12 February 1576", "en") == ["1577-02-12"]
    assert whens("Stephanstag 1500", "de", new_year="christmas") == ["1499-12-26"]
    assert whens("10 avril 1500", "fr", new_year="easter") == ["1501-04-10"]


def test_a_feast_kept_on_several_days_offers_them_all():
    assert whens("Margaretentag 1500", "de") == ["1500-07-13", "1500-07-15", "1500-07-20"]
    assert whens("St Margaret's day 1500", "en") == ["1500-07-20"]


def test_a_wrong_weekday_is_a_doubt():
    assert "Monday" in read_date("Montag den 14. November 1525", "de").doubt
    assert not read_date("Dienstag den 14. November 1525", "de").doubt


def test_month_and_year_carry_over():
    before = read_date("30. Dezember 1710", "de")
    assert [
        read_date(text, "de", after=before).when for text in ("31. dito", "den 2.", "3. Jenner", "folgenden Tags")
    ] == [
        "1710-12-31",
        "1711-01-02",
        "1711-01-03",
        "1710-12-31",
    ]


def test_an_unknown_calendar_is_refused():
    with pytest.raises(AnnotatorError, match="julian or gregorian"):
        read_date("3 May", calendar="old")


def test_dates_are_found_in_running_text():
    text = "Den 3. Maij 1647 kam Julius Echter mit 1200 Mann /"
    text += " vnd Martin blieb biß Freytag nach Oſtern. Den 4. dito regnete es."
    found = [text[start:end] for start, end in find_dates(text, "de")]
    assert found == ["3. Maij 1647", "Freytag nach Oſtern", "4. dito"]
    assert find_dates("I may march one day, said Peter.", "en") == []


def test_every_ruler_and_feast_can_be_named():
    assert all((phrase_of(name.replace("_", " ")) or saint(name).name) == name for name in tables.rulers())
    written = (" ".join(sorted(feast.names)).replace("_", " ") for feast in tables.feasts())
    assert [each for each in written if not read_date(f"Montag nach {each}", "de", 1500)] == []


@pytest.mark.parametrize(
    ("language", "text", "days"),
    [
        ("en", "Twelfth Night", ["01-05", "01-06"]),
        ("en", "New Year's Eve", ["12-31"]),
        ("en", "Plough Monday", ["01-09"]),
        ("en", "the Tuesday after Low Sonday", ["04-18"]),
        ("en", "Tuesday in Holy Week", ["04-04"]),
        ("en", "the quindene of Easter", ["04-23"]),
        ("en", "Martlemas", ["11-11"]),
        ("fr", "le vendredi saint", ["04-10"]),
        ("fr", "le mardi saint Michel", ["09-29"]),
        ("fr", "le jeudi saint Gall", ["10-16"]),
        ("fr", "le jour de l'an", ["01-01"]),
        ("fr", "la Saint-Jean d'hiver", ["12-27"]),
        ("nl", "tweede kerstdag", ["12-26"]),
        ("nl", "Sinterklaasavond", ["12-05"]),
        ("de", "am 3. Weihnachtstag", ["12-27"]),
        ("de", "und drü, an dem Weihnachtstag", ["12-25"]),
    ],
)
def test_popular_names_of_feasts(language, text, days):
    calendar = Calendar.JULIAN if language == "en" else Calendar.GREGORIAN
    assert [when[5:] for when in whens(text, language, 1626, calendar=calendar, new_year="january")] == days


def test_a_law_term_is_no_day():
    assert whens("Michaelmas term 1626", "en") == ["1626"]


def test_a_phrase_is_found_and_its_words_alone_are_not():
    text = "The water was low, and the plough stood still till Plough Monday came."
    assert [text[start:end] for start, end in find_dates(text, "en")] == ["Plough Monday"]


def test_the_reform_left_out_ten_days():
    assert Calendar.JULIAN.day(1582, 10, 4) + 1 == Calendar.GREGORIAN.day(1582, 10, 15)


@given(st.integers(400, 760_000), st.sampled_from(Calendar))
def test_days_and_dates_go_round(day, calendar):
    assert calendar.day(*calendar.date(day)) == day


WORDS = """0 1 8 29 31 48 1648 1700 9999 / . anno iiij M D c hundert tausend Februar Dezember dito
    Kalendas idus feria Montag nach vor
    Ostern Weihnachten sant Tag Abend letzten Henry king VIII regni st. n. folgenden mitte uhr
    - bis oder B.C. v. Chr. A.D. mo ult. nivôse an Mi. Dom. p. Trin. Mann Woche [15]76 1790s 12/5"""


@given(
    st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=8).map(" ".join),
    st.sampled_from([*tables.LANGUAGES, "it"]),
    st.none() | st.integers(-5, 12_000),
)
def test_any_words_give_a_real_date_or_none(text, language, year):
    reading = read_date(text, language, year, after=read_date("30 December 1799") if year and year % 2 else None)
    if reading:
        assert all(one.until.order > one.order for one in reading.readings if one.until)
        assert tei_attributes(reading) and str(reading)
    if reading and reading.day_number:
        assert reading.calendar.date(reading.day_number) == (reading.year, reading.month, reading.day)
    edges = [edge for span in find_dates(text, language) for edge in span]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("text", "found", "days"),
    [
        ("It fell in the 19. of Edwarde the thirde, Thomas Cole Mayor.", "19. of Edwarde the thirde", "1345 1346"),
        ("Dated the 4. of Iune, the ninth of Henry the sixt.", "4. of Iune, the ninth of Henry the sixt", "1431-06-04"),
        ("Built in the third yeare of King Iohn.", "third yeare of King Iohn", "1201 1202"),
        ("So Henry the third in the yeare 1220. began it.", "yeare 1220", "1220"),
        ("In the yeare 1532. King Henry the eight mended it.", "yeare 1532", "1532"),
        ("He paid at the feast of S. Michaell 1541.", "S. Michaell 1541", "1541-09-29"),
        ("Buried in the church of Saint Stephen 1399.", "1399", "1399"),
        ("On the 5th of October, my partner came.", "5th of October", "1790-10-05"),
        ("On the 1st of May, one hundred planks went.", "1st of May", "1790-05-01"),
        (
            "On 3 May, in the 9th year of his Majesty's reign.",
            "3 May, in the 9th year of his Majesty's reign",
            "1769-05-03",
        ),
    ],
)
def test_english_prose(text, found, days):
    assert [text[start:end] for start, end in find_dates(text, "en")] == [found]
    assert [one.when for one in read_date(found, "en", 1790).readings] == days.split()


def test_regnal_years_as_clerks_wrote_them():
    english = "the xxth day of Marche in the xxxth yere of the reigne of our sovereign lord King Henry the viijth"
    assert [one.when for one in read_date(english, "en").readings] == ["1539-03-20"]
    assert read_date("3 die Maii anno regni regis Henrici octavi tricesimo", "la").when == "1538-05-03"
    assert read_date("3 May in the 9th year of his reign", "en", 1790).is_guess


def test_what_only_looks_like_an_english_date():
    assert find_dates("Mayor the 9. John Shore, jun. paid 3 John Smith, and King Henry 3 days later.", "en") == []
    assert read_date("last August", "en", 1790).when == "1790-08"
    assert read_date("the last of August", "en", 1790).when == "1790-08-31"
