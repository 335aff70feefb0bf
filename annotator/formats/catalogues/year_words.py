"""The words of cataloguers' dates in lower case, most of them as alternatives for a regular expression."""

OR = r"or|oder|od\.|ou|o|of|vel|aut|bzw\.|eller"
AND = r"and|und|u\.|et|e|y|en"
FROM = r"from|von|vom"
UNTIL = r"to|until|till|through|by|bis|à|au|jusqu'en|jusqu'à|tot|hasta|fino al|al"
NOT = r"not|no|nicht|non|pas|niet"
AFTER = (
    r"after|aft|later than|since|from|post|nach|ab|seit|frühestens|après|apres|depuis|dès|au plus tôt|à partir de"
    r"|dopo|después|despues|posterior|desde|na|vanaf|efter"
)
BEFORE = r"before|bef|earlier than|prior to|pre|ante|vor|spätestens|avant|au plus tard|prima|antes|anterior|voor|före"
OR_LATER = r"(?:or|and) (?:later|after)|onwards?|oder später|oder danach|ff|sqq|ou après|ou plus tard|of later"
OR_EARLIER = r"or (?:earlier|before)|oder früher|ou avant|ou plus tôt|of eerder"
OPEN = r"present|heute|open|unknown"
THAT_IS = (
    r"i\. ?e|ie|that is|id est|d\. ?h|d\. ?i|das heißt|das ist|vielm|vielmehr|recte|richtig|eigentl|eigentlich"
    r"|erschienen|ersch|c'est-à-dire|c\.?-à-d|pour|cioè|ma|es decir|actually"
)
UNDATED = (
    r"n\. ?d|nd|s\. ?[ad]|sd|o\. ?[jd]|oj|z\. ?[jd]|s\. ?f|u\. ?å|n/a|na(?! \d)|nan|null|none|no date|not dated|undated"
    r"|(?<!/)unknown(?!/)|date unknown|date of \w+ not identified|sine anno|sine dato|ohne (?:jahr|datum)|undatiert"
    r"|unbekannt|(?:erscheinungsdatum )?nicht ermittelbar|sans date|non daté|date de publication non identifiée"
    r"|inconnue?|senza data|sin fecha|zonder jaar"
)
# Years of these eras are not converted: before Christ, of the Hijra, of the world, of the French Republic.
ERA_BEFORE = r"a\. ?h\.?|ah|a\. ?m\.|b\. ?c\.|anno mundi|anno hegirae"
ERA_AFTER = (
    r"b\. ?c(?:\. ?e)?\.?|bce?|v\. ?chr\.?|v\. ?u\. ?z\.?|av(?:\.|ant) ?j\.?-? ?c\.?|a\. ?c\.?|a\. ?h\.?|ah|h\.?"
    r"|h\. ?[sşq]h?\.?|hijri|a\. ?m\.?|b\. ?e\.?"
)
MONTHS = (
    r"jan(?:uar[iy]?|v|vier)?|jänner|feb(?:r|ruar[iy]?)?|f[eé]vr?(?:ier)?|mar(?:ch|s|zo|tii)?|märz|maart|apr(?:il|ile)?"
    r"|a[bv]ril|avr|ma[iy]o?|mei|maggio|jun[ei]?o?|juin|giugno|jul[iy]?o?|juil(?:let)?|luglio|aug(?:ust|ustus)?|août"
    r"|agosto|sept?(?:ember|embre|iembre)?|settembre|o[ckt]t(?:ober|obre|ubre)?|nov(?:ember|embre|iembre)?"
    r"|d[eé][cz](?:ember|embre)?|dici?embre|gennaio|febbraio|enero|febrero"
    r"|spring|summer|autumn|fall|winter|frühjahr|frühling|sommer|herbst|printemps|été|automne|hiver"
)
DECADE = r"'?s\b|er(?: jahre)?\b|-talet\b"
DECADE_BEFORE = r"années|anni|años|jaren"
CENTURY_AFTER = r"c|cent|century|centuries|jh|jhs|jhd|jhdts?|jahrh|jahrhunderte?s?|s|si[eè]cles?|eeuw|sec|secolo|w|stol"
CENTURY_BEFORE = r"s|saec|saeculum|saeculi|sec|secc|secol[oi]|siglos?|séc|século"
ORDINAL_ENDINGS = r"th|st|ème|eme|ste|de|e|°|o|\."
ORDINALS = {
    **{"eleventh": 11, "twelfth": 12, "thirteenth": 13, "fourteenth": 14, "fifteenth": 15, "sixteenth": 16},
    **{"seventeenth": 17, "eighteenth": 18, "nineteenth": 19, "twentieth": 20},
}
# The last of any number of parts counts as the fourth.
RANKS = {
    **dict.fromkeys(("1", "1st", "1er", "1re", "1ère", "first", "erste", "erstes", "premier", "première", "prima"), 1),
    **dict.fromkeys(("2", "2nd", "2e", "second", "zweite", "zweites", "seconde", "deuxième", "seconda"), 2),
    **dict.fromkeys(("3", "3rd", "3e", "third", "drittes", "troisième"), 3),
    **dict.fromkeys(("4", "4th", "4e", "fourth", "viertes", "last", "letztes", "dernier"), 4),
}
FRACTIONS = {
    **dict.fromkeys(("half", "hälfte", "h", "moitié", "metà"), 2),
    **dict.fromkeys(("third", "drittel", "tiers"), 3),
    **dict.fromkeys(("quarter", "viertel", "quart"), 4),
}
# No rule says where these end, so they leave a century or a decade whole.
PARTS = (
    r"early|mid|middle|late|beginning|end|anfang|anf|mitte|ende|frühes|spätes|début|milieu|fin|inizio|fine|in|med|ex"
    r"|of|the|des|dem|du|le"
)
# These leave the years as they are.
FILLERS = (
    rf"{OR}|{AND}|{FROM}|{PARTS}|between|betw|zwischen|zw|entre|tra|fra|tussen|inter|but|aber|mais|de|del|di|d|il|la|l"
    r"|ca?|circa|approx|approximately|about|abt|around|probably|prob|possibly|perhaps|um|etwa|gegen|wohl|vermutlich"
    r"|vers|env|environ|probablement|intorno|verso|hacia|omstreeks|rond|sic|p|cop|copyright|dl|dépôt|légal"
    r"|anno?|année|a|ao|ad|ce|domini|dom|dni|christi|salutis|year|yeare|yeere|our|lord|im|jahre?|jar|jaar|año|n\. ?chr"
    r"|г|r|年|s\. ?l|o\. ?o"
    r"|o\. ?s|n\. ?s|printed|imprinted|printing|published|gedruckt|druck|imprimé|impr|colophon|preface|pref|vorwort"
)
BORN = r"\b(?:b|born|geb|née?)\b|\*"
DIED = r"\b(?:d|died|gest|morte?)\b|†"
ACTIVE = r"fl|active|tätig|wirkung|actif"
