"""Forms that are easily given a wrong day. Each gets its own, or none, or a doubt."""

import pytest

from annotator import read_date
from annotator.calendars import Calendar, find_dates


def days(reading):
    """Such as "1720-05-03/1720-05-05" for a range, with a space between two readings."""
    spans = (f"{one.when}/{one.until.when}" if one.until else one.when for one in reading.readings)
    return " ".join(dict.fromkeys(spans))


READ = [
    # Short weekdays, and other abbreviations that look like numerals
    ("de", "Mi. 6. Juni 1804", "1804-06-06"),
    ("de", "Di., den 5. Juni 1804", "1804-06-05"),
    ("de", "Mo 4. Juni 1804", "1804-06-04"),
    ("de", "Do. 7.6.1804", "1804-06-07"),
    ("de", "6. Juni 1804, Mi.", "1804-06-06"),
    ("de", "d. 6. Juni 1804", "1804-06-06"),
    ("de", "D. xij. Junij 1804", "1804-06-12"),
    ("de", "v. 6. Juni 1804", "1804-06-06"),
    ("de", "6. Juni 1804 C.", "1804-06-06"),
    ("nl", "di. 5 juni 1804", "1804-06-05"),
    ("fr", "mar. 5 juin 1804", "1804-06-05"),
    ("fr", "Dim. 3 juin 1804", "1804-06-03"),
    ("fr", "dix juin 1804", "1804-06-10"),
    ("en", "Wed. 6 June 1804", "1804-06-06"),
    ("en", "Thurs June 7th 1804, M.D.", "1804-06-07"),
    ("it", "li 6 di giugno 1804", "1804-06-06"),
    ("it", "a dì 6 di giugno 1804", "1804-06-06"),
    ("la", "anno Mo CCCCo Lo, die 4 mensis Maii", "1450-05-04"),
    # Numbered months
    ("en", "21st day of the 9th Mo 1801", "1801-09-21"),
    ("en", "2 mo 8th, 1790", "1790-02-08"),
    ("en", "8 mo. 3, 1802", "1802-08-03"),
    ("en", "the twelfth of Tenth Month 1811", "1811-10-12"),
    ("en", "Second day, 4th of 6th mo 1804", "1804-06-04"),
    ("en", "9da 7mo 1690", "1690-09-09"),
    ("en", "ye 5th of ye 12th month 1690", "1691-02-05"),
    ("en", "5th of 11th mo. 1690/1", "1691-01-05"),
    ("en", "10th 1st mo 1690", "1690-03-10 1691-03-10"),
    ("en", "3d day of the 4th month called June 1690", "1690-06-03"),
    ("de", "den 3. des 5. Monats 1690", "1690-05-03"),
    ("es", "14 de 8.bre de 1783", "1783-10-14"),
    # Contracted months
    *[("en", f"{month}. 14th 1783", f"1783-{n:02}-14") for n, month in enumerate(["Jany", "Feby", "Mch", "Apl"], 1)],
    *[("en", f"14 {month} 1783", f"1783-{n:02}-14") for n, month in enumerate(["Augt", "Septr", "Octr", "Novr"], 8)],
    ("en", "Decr. 14th 1783", "1783-12-14"),
    ("en", "Febry 14 1783", "1783-02-14"),
    ("en", "Jan y 14 th 1783", "1783-01-14"),
    ("en", "Decemr14 1783", "1783-12-14"),
    ("de", "14. Octbr. 1783", "1783-10-14"),
    ("de", "14. Dezbr. 1783", "1783-12-14"),
    ("de", "14. Septbr. 1783", "1783-09-14"),
    ("fr", "14 janr 1783", "1783-01-14"),
    # Eras
    ("en", "753 B.C.", "-0753"),
    ("en", "B.C. 55", "-0055"),
    ("en", "31 BCE", "-0031"),
    ("en", "15 March 44 BC", "-0044-03-15"),
    ("en", "A.D. 79", "0079"),
    ("de", "im Jahre 333 v. Chr.", "-0333"),
    ("de", "1200 vor Christi Geburt", "-1200"),
    ("de", "9 n. Chr.", "0009"),
    ("fr", "52 av. J.-C.", "-0052"),
    ("nl", "57 v.Chr.", "-0057"),
    ("it", "216 a.C.", "-0216"),
    ("es", "218 a. de C.", "-0218"),
    ("la", "anno 63 ante Christum natum", "-0063"),
    ("de", "im Jahr nach vnſers Herrn vnd Erlöſers Jeſu Chriſti Geburt 1641", "1641"),
    ("de", "nach Christi unsers lieben Seligmachers Geburt 1641", "1641"),
    ("de", "nach der Geburt unsers Heilands 1641", "1641"),
    ("en", "in the year from the nativity of our Lord 1641", "1641"),
    ("fr", "l'an de la nativité de nostre Seigneur 1641", "1641"),
    ("nl", "int jaer na de geboorte ons Heeren 1641", "1641"),
    ("la", "anno a nativitate Christi 1641", "1641"),
    ("la", "anno post Christum natum 1641", "1641"),
    # Ranges
    ("de", "1756-1763", "1756/1763"),
    ("en", "1756–63", "1756/1763"),
    ("de", "von 1756 bis 1763", "1756/1763"),
    ("en", "431-404 B.C.", "-0431/-0404"),
    ("de", "11.-14. Juni 1730", "1730-06-11/1730-06-14"),
    ("de", "11./12. Juni 1730", "1730-06-11/1730-06-12"),
    ("de", "vom 29. Juni bis zum 2. Juli 1730", "1730-06-29/1730-07-02"),
    ("de", "28. Dez. – 3. Jan. 1730", "1729-12-28/1730-01-03"),
    ("de", "11.–14.6.1730", "1730-06-11/1730-06-14"),
    ("de", "Ostern bis Pfingsten 1730", "1730-04-09/1730-05-28"),
    ("en", "June 11-14, 1790", "1790-06-11/1790-06-14"),
    ("en", "11th to 14th June 1790", "1790-06-11/1790-06-14"),
    ("en", "May-July 1790", "1790-05/1790-07"),
    ("fr", "du 11 au 14 juin 1730", "1730-06-11/1730-06-14"),
    ("nl", "11 tot 14 juni 1730", "1730-06-11/1730-06-14"),
    ("en", "11 or 12 June 1790", "1790-06-11 1790-06-12"),
    ("de", "11. und 13. Juni 1730", "1730-06-11 1730-06-13"),
    ("en", "the 1760s", "1760/1769"),
    ("en", "between 11 and 14 June 1790", "1790-06-11 1790-06-14"),
    ("de", "vom 4. auf den 5. Juni 1804", "1804-06-04/1804-06-05"),
    # Dashes that make no range
    ("de", "1730-06-11", "1730-06-11"),
    ("de", "1730-06", "1730-06"),
    ("de", "11-6-1730", "1730-06-11"),
    ("en", "11-Jun-1790", "1790-06-11"),
    ("en", "25 Jan. 1653-4", "1654-01-25"),
    # Figures
    ("en", "4/7/1801", "1801-07-04 1801-04-07"),
    ("en", "4-7-1801", "1801-07-04 1801-04-07"),
    (None, "4/7/1801", "1801-07-04 1801-04-07"),
    ("en", "7/23/1801", "1801-07-23"),
    ("en", "23/7/1801", "1801-07-23"),
    ("en", "4.VII.1801", "1801-07-04"),
    ("de", "4.7.1801", "1801-07-04"),
    # Other languages and calendars
    ("es", "diez y siete de junio de mil quinientos y noventa y dos", "1592-06-17"),
    ("es", "a veintidós días del mes de agosto de mil setecientos cuarenta", "1740-08-22"),
    ("it", "ventitré maggio milleseicentotrenta", "1630-05-23"),
    ("fr", "18 brumaire an VIII", "1799-11-09"),
    ("fr", "9 thermidor an 2", "1794-07-27"),
    ("fr", "le onze frimaire de l'an treize", "1804-12-02"),
    ("de", "den 18. Fructidor V", "1797-09-04"),
    ("fr", "germinal an III", "1795-03-21/1795-04-19"),
    ("fr", "l'an IV de la République", "1795-09-23/1796-09-21"),
    ("pt", "dezoito de outubro de mil setecentos e doze", "1712-10-18"),
    ("sv", "den 7 maj 1790", "1790-05-07"),
    ("sv", "sjunde maj sjuttonhundranittio", "1790-05-07"),
    ("da", "den 7. marts 1790", "1790-03-07"),
    # The Kalends
    ("la", "postridie Kal. Iunii 1640", "1640-06-02"),
    ("la", "1620, XII Kal. Januarii", "1620-12-21 1619-12-21"),
    ("la", "pridie Kal. Ian. 1640", "1640-12-31 1639-12-31"),
    ("la", "a. d. III Kal. Apr. 1640", "1640-03-30"),
    ("la", "Nonis Martiis 1761", "1761-03-07"),
    # Reigns
    ("en", "9 July 12 James VI", "1579-07-09"),
    ("en", "9 July 3 James II of Scotland", "1439-07-09"),
    ("en", "9 July 2 Henry II of France", "1548-07-09"),
    ("en", "9 July 2 Emperor Charles IV", "1348-07-09"),
    ("la", "9 Julii pontificatus Honorii III anno quarto", "1220-07-09"),
    ("en", "4 July 5 Edward I", "1277-07-04"),
    ("en", "4 July 5 Edw. I.", "1277-07-04"),
    ("en", "4 July 5 James I", "1607-07-04"),
    ("en", "4 July 5 Charles I", "1629-07-04"),
    ("en", "4 July 3 William and Mary", "1691-07-04"),
    ("en", "4 July 3 Will. & Mary", "1691-07-04"),
    ("en", "4 Oct. 2 & 3 Philip and Mary", "1555-10-04"),
    ("en", "4 Oct. 2 and 3 Phil. & Mary", "1555-10-04"),
    ("en", "10 May 3 John", "1201-05-10 1202-05-10"),
    # Counted Sundays, and an editor's brackets
    ("la", "Dom. XII p. Trin. 1760", "1760-08-24"),
    ("de", "Dom. 2. post Epiph. 1760", "1760-01-20"),
    ("de", "12. p. Trin. 1760", "1760-08-24"),
    ("de", "Dom. XII. Trin. 1760", "1760-08-24"),
    ("de", "3. Advent 1760", "1760-12-14"),
    ("en", "12 June [16]44", "1644-06-12"),
    ("en", "1[2] Ju[ne] 1[644]", "1644-06-12"),
    ("de", "12. [Juni] [17]44", "1744-06-12"),
    ("de", "31. [recte 30.] April 1760", "1760-04-30"),
    ("en", "8 June 1761 [i.e. 1762]", "1762-06-08"),
    ("en", "8 June <17>62", "1762-06-08"),
    # Days counted from the weekday of a feast. Easter was on 6 April in 1760
    ("de", "Dienstag nach dem 2. Sonntag nach Trinitatis 1760", "1760-06-17"),
    ("de", "Montag nach dem Sonntag nach Ostern 1760", "1760-04-14"),
    ("de", "Freitag vor dem 3. Advent 1760", "1760-12-12"),
    ("en", "Monday after Easter Monday 1760", "1760-04-14"),
    ("en", "Tuesday after Whitsun week 1760", "1760-06-03"),
    ("de", "Montag nach ausgehender Osterwoche 1760", "1760-04-14"),
    ("en", "the eve of Trinity Sunday 1760", "1760-05-31"),
    ("en", "the morrow after Trinity Sunday 1760", "1760-06-02"),
    ("en", "Monday, the day after Trinity Sunday 1760", "1760-06-02"),
    ("en", "two days before Easter Monday 1760", "1760-04-05"),
    ("fr", "la veille du dimanche des Rameaux 1760", "1760-03-29"),
    ("fr", "le lendemain, lundi de Pâques 1760", "1760-04-07"),
    ("la", "in crastino dominice Letare 1760", "1760-03-17"),
    ("la", "feria 4 post dominicam II Adventus 1760", "1760-12-10"),
    # Days counted from a day
    ("de", "drei Tage vor dem 5. Juni 1730", "1730-06-02"),
    ("de", "Sonntag nach dem 5. Juni 1730", "1730-06-11"),
    ("en", "the day before Christmas 1790", "1790-12-24"),
    ("en", "two weeks after Easter 1790", "1790-04-18"),
    ("en", "the second Sunday in June 1790", "1790-06-13"),
    ("de", "am letzten Montag im Juni 1790", "1790-06-28"),
    ("fr", "la veille du 14 juillet 1790", "1790-07-13"),
    ("en", "the morrow of the 8th of June 1790", "1790-06-09"),
    ("en", "the day preceding 8 June 1790", "1790-06-07"),
    ("en", "the day following the 8th of June 1790", "1790-06-09"),
    ("en", "the Friday following Michaelmas 1790", "1790-10-01"),
    ("en", "Tuesday Eve June 8 1790", "1790-06-08"),
    ("de", "am Vorabend des 8. Juni 1790", "1790-06-07"),
    ("de", "am Abend des 8. Juni 1790", "1790-06-08"),
    ("fr", "le lendemain du 8 juin 1790", "1790-06-09"),
    ("fr", "le lendemain 8 juin 1790", "1790-06-08"),
    ("fr", "le lundi suivant Pâques 1790", "1790-04-05"),
    ("es", "víspera del 8 de junio de 1790", "1790-06-07"),
    # Days counted from the end of the month
    ("en", "the last day but one of June 1790", "1790-06-29"),
    ("en", "the last Monday in June 1790", "1790-06-28"),
    ("en", "ultimo Junij 1790", "1790-06-30"),
    ("de", "am vorletzten Juni 1790", "1790-06-29"),
    ("fr", "l'avant-dernier jour de juin 1790", "1790-06-29"),
    # Words that are like a number or a month, in this language or another
    ("de", "Ende Juni 1790", "1790-06"),
    ("en", "29 Dec. 1789 to 3 Jan. 1790", "1789-12-29/1790-01-03"),
    ("fr", "Mar. 8 juin 1790", "1790-06-08"),
    ("fr", "quintidi 15 floréal an VI", "1798-05-04"),
    # English usages
    ("en", "Good Friday 1790", "1790-04-02"),
    ("en", "Old Michaelmas Day 1790", "1790-10-10 1790-10-11"),
    ("en", "Feb. 9 169⅔", "1693-02-09"),
    ("en", "4 July 3 W. & M.", "1691-07-04"),
    ("en", "8th & 10th June 1790", "1790-06-08 1790-06-10"),
    # "Pascua" and "Pasqua" are other high feasts too
    ("es", "Pascua de Navidad de 1760", "1760-12-25"),
    ("it", "Pasqua rosata 1760", "1760-05-25"),
    # The Protestants' Easter
    ("de", "Ostern 1724", "1724-04-16 1724-04-09"),
    ("de", "Pfingstmontag 1744", "1744-05-25 1744-05-18"),
    ("fr", "Pâques 1724", "1724-04-16"),
    # Times of day and counts
    ("en", "12 June 1790, 10:30", "1790-06-12"),
    ("en", "4 p.m. 12 June 1790", "1790-06-12"),
]


@pytest.mark.parametrize(("language", "text", "expected"), READ)
def test_a_date_is_read_whole(language, text, expected):
    reading = read_date(text, language, new_year="january" if language in ("it", "es") else None)
    assert (days(reading), reading.doubt) == (expected, "")


@pytest.mark.parametrize(("language", "text", "expected"), [row for row in READ if row[0]])
def test_it_is_found_whole_in_prose(language, text, expected):
    prose = f"Xyzzy plugh; {text}; xyzzy plugh."
    found = [
        read_date(prose[start:end], language, new_year="january" if language in ("it", "es") else None)
        for start, end in find_dates(prose, language)
    ]
    assert [days(reading) for reading in found] == [expected]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("pl", "17 października 1791"),
        ("fi", "17. toukokuuta 1791"),
        ("en", "17 Ramadan 1203 A.H."),
        ("en", "a fortnight after Easter 1790"),
        ("en", "the week before Christmas 1790"),
        ("en", "before 3 May 1790"),
        ("en", "3 4 5 May 1790"),
        ("en", "3 May 4 Henry IX"),
        ("en", "Holy Week 1790"),
        ("en", "3, 4 and 5 May 1790"),
        ("en", "3 May 17--"),
        ("en", "3 May 17[..]"),
        ("en", "the 5th century BC"),
        ("de", "in der Pfingstwoche 1790"),
        ("de", "2. Juniwoche 1790"),
        ("de", "etliche Wochen nach Ostern 1790"),
        ("de", "3. Mai 1790 1792"),
        ("de", "3. Mai siebzehnhundert und quurbzig und zwei"),
        ("fr", "31 nivôse an IX"),
        ("la", "3 Maii anno mundi 1790"),
        ("en", "2[.] May 1790"),
        ("en", "[..]4 May 1790"),
        ("en", "3 May 4 Charles II of Spain"),
        # A count that goes past its season, or past the Kalends or the Nones
        ("de", "5. Advent 1790"),
        ("la", "Dom. XXVII p. Trin. 1790"),
        ("en", "the eighth Sunday in Lent 1790"),
        ("la", "in octava dominice Palmarum 1790"),
        ("la", "VIII Non. Jun. 1790"),
        ("la", "XII Id. Jun. 1790"),
        # An unknown word that may be a part of the date, or count from it
        ("en", "the last but two of June 1790"),
        ("en", "thurty first May 1790"),
        ("en", "3 May plugh 1790"),
        ("en", "3 May 1790 plugh"),
        ("en", "St Thomas of Hereford 1790"),
        ("en", "the Christmas holidays 1790"),
        ("en", "the Sunday nearest Michaelmas 1790"),
        ("en", "3 May in the fourteenth year of Independence"),
        ("de", "unweit des 3. Mai 1790"),
        ("la", "die 3 exeunte Maio 1790"),
        ("la", "perendie S. Laurentii 1790"),
        ("la", "biduo ante Kalendas Maias 1790"),
        # A known one that does so
        ("en", "Monday 3 May 1790 se'nnight"),
        ("en", "a week from 3 May 1790"),
        ("en", "a month from 3 May 1790"),
        ("en", "Lady Day quarter 1790"),
        ("la", "ante Kalendas Maias 1790"),
        ("en", "Old Lammas 1790"),
        ("en", "the last days of May 1790"),
        ("de", "in den ersten Tagen des Mai 1790"),
        ("de", "letzter Sonntag nach Trinitatis 1790"),
        ("de", "Ende dieses Monats"),
        ("fr", "les premiers jours de mai 1790"),
        ("es", "a últimos de mayo de 1790"),
    ],
)
def test_what_is_not_understood_whole_gets_no_day(language, text):
    reading = read_date(text, language, 1790, after=read_date("1 June 1790"))
    assert reading is None or (reading.month is None and reading.year in (1790, 1791))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "3 May 1590"),
        ("en", "about 3 May 1790"),
        ("en", "3 May [1790?]"),
        ("en", "St Thomas's day, the glorious, 1790"),
        ("de", "um 1790"),
        ("de", "Mitte Mai 1790"),
        ("de", "3. Mai 1090"),
    ],
)
def test_what_may_be_wrong_has_a_doubt(language, text):
    assert all(one.doubt for one in read_date(text, language, 1790).readings)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Camp near Albany 3 May 1790", "1790-05-03"),
        ("en", "3 May 1790, aboard the sloop", "1790-05-03"),
        ("fr", "Fait à Lyon le troisiesme may 1790", "1790-05-03"),
        ("de", "Montag nach Sankt Gallen Tag, des würdigen Abts, 1790", "1790-10-18"),
    ],
)
def test_words_that_cannot_change_the_day_leave_it(language, text, expected):
    assert read_date(text, language).when == expected


def test_a_count_after_the_year_is_of_weekdays_or_of_the_sundays_after_trinity():
    assert read_date("anno 1760, tertia post Laurentii", "la").when == "1760-08-12"
    assert read_date("1760, 3. p. Trin.", "de").when == "1760-06-22"


def test_a_month_in_brackets_is_numbered_from_march():
    assert read_date("17 (8) 1690", "en").when == "1690-10-17"


def test_will_is_a_king_between_a_year_and_his_number():
    assert read_date("4 July 9 Will. III", "en").when == "1697-07-04"


def test_a_weekday_shows_a_calendar_that_few_kept():
    reading = read_date("dimanche 9 juin 1650", "fr")
    assert (reading.calendar, reading.doubt, reading.is_guess) == (Calendar.JULIAN, "", True)
    assert read_date("11 juin", "fr", after=reading).calendar is Calendar.JULIAN
    assert read_date("dimanche 9 juin 1650", "fr", calendar="gregorian").doubt


@pytest.mark.parametrize(
    ("language", "text", "found"),
    [
        ("de", "Den 5. Junij 1400 Mann geworben.", ["5. Junij"]),
        ("de", "Es kamen 1450 Hakenschützen vnd 1620 fl.", []),
        ("de", "Den 5. Junij 640 Armbrüste geliefert.", ["5. Junij"]),
        ("de", "Bey 1450 bis 1550 Pferde.", []),
        ("de", "Ein Goldstuck 500.\nDen 3ten ditto kam er.", ["3ten ditto"]),
        ("de", "Nr. 1650 und fol. 1651.", []),
        ("en", "He paid £1650 for 1720 acres and 1680 barrows.", []),
        ("en", "In 1650 prices rose.", ["1650"]),
        ("en", "Mr. Dix, M.D., came with Mme. Li.", []),
        ("fr", "Il vint 1650 hommes et 1720 arquebusiers.", []),
        ("de", "Den 2. Novembr. kam er, den 4. dito ging er.", ["2. Novembr", "4. dito"]),
        ("de", "Den 2. Septembr. 1650 kam er.", ["2. Septembr. 1650"]),
        ("en", "24th. Rain.\nTuesday 5\nSnow, the 3rd time.\nMon. 11 Frost.", ["24th", "Tuesday 5", "Mon. 11"]),
        ("en", "3 May 1790 - 13 letters came.", ["3 May 1790"]),
        ("de", "Gedruckt zu Jena 1708. Den 4. Juni 1712 las ich es.", ["1708", "4. Juni 1712"]),
        ("en", "Aged 6 months 3 days, or one month, 2 days.", []),
        ("de", "Es stand 1450 Jahre lang.", []),
        ("en", "A sum of 1530 was paid, see MS. Sloane 1620.", []),
        ("en", "The loss was reckoned 1470. June 9th we rested.", ["1470", "June 9th"]),
        ("de", "Vgl. S. 1540. Den 5. Junij kam er.", ["5. Junij"]),
        ("it", "A dì 6 giugno 1640 vennero scudi 1570.", ["6 giugno 1640"]),
        ("de", "Es geschah im Lauf des 1630. Jahrs.", ["1630. Jahrs"]),
        ("en", "All is good. Friday 15th, rain.", ["Friday 15th"]),
        ("fr", "Voir f° 1530.", []),
        ("en", "I had yours of the 27th ult. and of the 3rd inst. today.", ["27th ult", "3rd inst"]),
        ("en", "In 1618 and 1648.", ["1618", "1648"]),
    ],
)
def test_counts_and_initials_are_no_dates(language, text, found):
    assert [text[start:end] for start, end in find_dates(text, language)] == found


def test_a_diary_goes_on_from_day_to_day():
    reading, read = read_date("Monday 30 December 1822", "en"), []
    for heading in ("31st.", "Wednesday 1", "Thurs. 9th", "the 28th ult.", "Sunday 5"):
        reading = read_date(heading, "en", after=reading)
        read.append(reading.when)
    assert read == ["1822-12-31", "1823-01-01", "1823-01-09", "1822-12-28", "1823-01-05"]
    assert read_date("Friday 7", "en", after=read_date("12 January 1823")).when == "1823-02-07"
