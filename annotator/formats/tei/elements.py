"""What TEI's elements mean for reading and for tagging. Names are in lower case."""


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


PARAGRAPHS = _names(
    """ab argument back body byline castlist closer dateline div div0 div1 div2 div3 div4 div5 div6 div7 epigraph
    epilogue floatingtext front group head lg list listbibl opener p postscript prologue sp table text titlepage
    trailer"""
)
LINES = _names(
    """addrline castitem docedition docimprint doctitle entry headitem headlabel imprimatur item l label line row
    salute signed speaker titlepart u zone"""
)
SPACED = _names("address cell s space stage")
# Editions write these one after the other with no space between.
ABUTTING = _names(
    """addname author bibl country district docauthor docdate editor forename genname namelink postcode publisher
    pubplace q quote region settlement street surname title"""
)
BREAKS = _names("cb gb lb pb")
ALTERNATIVES = _names("app choice rdggrp subst")
# The source's own spelling, but written out and with its slips mended.
PREFERRED = ("lem", "expan", "ex", "corr", "orig")

# What is in no layer.
UNREAD = _names(
    """am biblfull biblstruct binaryobject certainty egxml facsimile formula fs fsddecl fw gap header idg index interp
    interpgrp listevent listnym listobject listorg listperson listplace listrelation listwit location math metamark
    msdesc respons respstmt standoff svg teiheader temphead wit"""
)
COMMENTARY = _names("desc figdesc listapp listbibl witdetail")
# Beginnings of the types of `note` and `div` that only editors write.
EDITORS_DIVISIONS = ("abstract", "apparat", "bibliogra", "editor", "regest")
EDITORS_NOTES = (*EDITORS_DIVISIONS, "annotat", "comment", "crit", "komment", "sachanm", "textcrit", "textu", "transl")

# What a document keeps as its `markup`.
MARKUP = _names("add cell emph foreign head hi item l label note q quote supplied title unclear")

# What every element for names may hold, by the content models of tei_all. A name is parted at any other tag.
PHRASES = _names(
    """abbr add addname address addspan affiliation alt altgrp am anchor app att binaryobject bloc c caesura catchwords
    cb certainty choice cl code corr country damage damagespan date del delspan depth dim dimensions distinct district
    ellipsis email emph eventname ex expan figure foreign forename formula fs fw g gap gb genname geo geogfeat geogname
    gi gloss graphic handshift height heraldry hi ident idno incident index interp interpgrp join joingrp kinesic lang
    lb link linkgrp location locus locusgrp m material measure measuregrp media mentioned metamark milestone mod name
    namelink notatedmusic note notegrp num objectname objecttype offset orgname orig origdate origplace pause pb pc
    persname phr placename precision ptr q redo ref reg region respons restore retrace rhyme rolename rs ruby s secl
    seg settlement shift sic signatures socalled space span spangrp stamp subst substjoin supplied surname surplus tag
    term time title unclear undo unit val vocal w watermark width witdetail xptr xref"""
)
# What may hold text but no name, so that the name goes around it.
SEALED = _names(
    "am att c code depth dim dimensions ex g geo gi height ident idno locus locusgrp m measuregrp pc tag val w width"
)
# What may hold a phrase such as `q` or `ref`, but no name around it.
CONTAINERS = (PARAGRAPHS - _names("ab byline closer dateline head opener p trailer")) | _names("cit ellipsis figure")
# What takes a name only inside a `seg`.
TOPOGRAPHIC = _names("line zone")
# What takes no name, and fits in none.
BARRED = _names("msname postbox postcode series")

# The element that a label gets unless the user or the edition has another.
ELEMENTS = {"place": "placeName", "person": "persName", "org": "orgName", "role": "roleName", "date": "date"}
# The label of a name whose tag does not say what it is.
UNTYPED = "name"
GENERIC = _names("name rs")
# Names of a narrower kind. They count where they are not part of a name with the same label, and set no habit.
NARROW = {
    **dict.fromkeys(["bloc", "country", "district", "geogname", "origplace", "region", "settlement"], "place"),
    **dict.fromkeys(["forename", "surname"], "person"),
    **dict.fromkeys(["daterange", "origdate"], "date"),
}
# The same, in the `type` of `name` or `rs`.
NARROW_TYPES = {
    **NARROW,
    **dict.fromkeys(["city", "town", "village", "parish", "county", "island", "river", "mountain"], "place"),
}
# What editions call the labels, in the `type` of a name or in elements of their own making.
SYNONYMS = {
    word: label
    for label, words in {
        "place": "place placename places loc location locatie plaats ort lieu luogo lugar toponym topo geographic",
        "person": "person persname people per pers persoon persoonsnaam personne persona personal",
        "org": "org orgname organisation organization organisatie institution corporate",
        "role": "role rolename occupation",
        "date": "date datum",
    }.items()
    for word in words.split()
}
# The label of each element that tags a name.
NAMED = {word: label for word, label in SYNONYMS.items() if word not in ("location", "per", "role")} | NARROW
