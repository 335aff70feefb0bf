<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt>
        <title>A Short Perambulation of Kent (an imitation)</title>
      </titleStmt>
      <publicationStmt>
        <p>A sample text of Chronicle Annotator, under the MIT licence.</p>
      </publicationStmt>
      <sourceDesc>
        <p>There is no source. This is a model-written imitation of an Elizabethan county description, and no evidence for anything that it says.</p>
      </sourceDesc>
    </fileDesc>
    <profileDesc>
      <langUsage>
        <language ident="en">Early Modern English</language>
      </langUsage>
    </profileDesc>
  </teiHeader>
  <text xml:lang="en">
    <front>
      <p>[An imitation, written as a sample. Not a historical source.]</p>
    </front>
    <body>
      <pb n="1"/>
      <div type="chapter" n="1">
        <head>The way from <placeName>London</placeName> to Rochester</head>
        <p><hi rend="initial">H</hi>Auing long purposed to see with mine owne eies that Shyre whereof I had
          <lb/>read so much, I tooke horse at Southwarke on the xij. day of May 1576, and came by
          <lb/>Deptforde to Greenewiche, where King Henry the eight was borne, and where the
          <lb/>Queenes <choice><abbr>Ma.</abbr><expan>Maiestie</expan></choice> delighteth to lie in the sommer. From thence the way
          <lb/>climbeth ouer Blackheath, a place more famous for rebels then for corne, and so
          <lb/>falleth to Dartforde, which standeth vpon the Darent, and hath a good market.</p>
        <p>The next morning we rode to Grauesend, and sawe the ships of Antwerpe and of
          <lb/>Hamborough waiting in the Thamise for a winde. Master Thomas Wotton, sometime
          <lb/>Sheriffe of Kent, met vs there, and brought vs the same night to Roche<lb break="no"/>ster. This
          <lb/>Citie was neuer great, and hath beene so often burned that it is a maruell to finde
          <lb/>it standing. Bishop Gundulph builded the Castle, and Sir Robert Knolles, after his
          <lb/>warres in Fraunce, the bridge ouer the Medway.<note place="margin">The olde bridge was of timber, and stoode nearer to Strood.</note> A mile beneath, at Chetham,
          <lb/>rideth the Nauie, then which I sawe nothing in all my iourney more worthie the sight.</p>
      </div>
      <pb n="2"/>
      <div type="chapter" n="2">
        <head>Of Maidstone, Feuersham and Canterburie</head>
        <p>From Rochester we went vp the riuer by Ailesforde to Maidstone, where the Iustices
          <lb/>keepe their Sessions. Not farre off is Allington, the house of that Sir Thomas Wyat
          <lb/>which raised the countrie on the 25 of Ianuarie 1553/4, and lost his head for it at
          <lb/>London. All the soile betweene Maydstone and Sittingborne is set with cherries and
          <lb/>pippins, which Richard Harrys, fruiterer to King Henry, first planted at Tenham.
          <lb/>At Feuersham lieth King Stephen, or rather did lie, for the Abbay is downe.</p>
        <p>On the Thursday before Whitsunday we entred into Canterburie, which the Saxons
          <lb/>called <foreign xml:lang="ang">Cantwarabyrig</foreign>, and the Latines Cantuaria. Hither came <persName>Augustine</persName> from
          <lb/>Rome, and here was Archbishop Thomas Becket slaine, the 29. of December 1170.
          <lb/>While his shrine stoode, there was no Inne in Canterbury but was full. Now the grasse
          <lb/>groweth in some <choice><sic>ſtreeets</sic><corr>ſtreetes</corr></choice>, and would in more, had not the weauers that are fled out of
          <lb/>Flaunders set vp their loomes there. The Maior, Master Iohn Rose, tolde me that they
          <lb/>sende their stuffes weekely from Canterburye to London.</p>
      </div>
      <pb n="3"/>
      <div type="chapter" n="3">
        <head>Of the Portes</head>
        <p>Sandwiche was once the best hauen on this coast, but the sande hath choked it. The
          <lb/>Queene lay at Sandwich on the last day of August, in the 15 yeare of the reigne of
          <lb/>Queene Elizabeth, and heard their suite very gratiously; yet is the sande there still.
          <lb/>We passed by Deale and Walmer to Douer, where William Lord Cobham is Constable of
          <lb/>the Castle, and from whose cliffes a man may in a cleare day discerne Calice. Thence
          <lb/>we came to Folkestone, to Hythe, and to Rumney, which the sea hath forsaken, as it
          <lb/>hath ouer much loued Winchelsey.</p>
        <p>The Marsh is rich in grasse and poore in health, wherefore we made haste to Ashforde,
          <lb/>and through the Weald by Cranbrooke and Tunbridge to Seuenoke. There I ended these
          <lb/>notes, in the house of my good friend Doctor William Page, on Michaelmas euen 1576.</p>
      </div>
    </body>
  </text>
</TEI>
