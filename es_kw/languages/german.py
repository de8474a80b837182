"""German."""

from es_kw.languages.profile import Profile

_FUNCTION_WORDS = {
    "number": """januar februar märz april mai juni juli august september oktober november dezember
        montag dienstag mittwoch donnerstag freitag samstag sonntag eins zwei drei vier fünf sechs
        sieben acht neun zehn elf zwölf zwanzig hundert tausend million millionen milliarde
        milliarden prozent erste ersten erster erstes zweite zweiten dritte dritten letzte letzten
        ii iii iv vii viii ix xii xiii xiv""",
    "determiner": """der die das den dem des ein eine einen einem einer eines dieser diese dieses
        diesem diesen jener jene jenes jenem jenen jeder jede jedes jedem jeden kein keine keinen
        keinem keiner keines mein meine meinen meinem meiner meines dein deine deinen deinem deiner
        seine seinen seinem seiner seines ihre ihren ihrem ihrer ihres unser unsere unseren unserem
        unserer unseres euer eure alle allen allem aller alles viel viele vielen vieler einige
        einigen einiger mehrere mehreren mehrerer manche manchen solche solchen solcher solches
        welche welcher welches welchem welchen beide beiden beider andere anderen anderer anderes
        anderem weitere weiteren weiterer weiteres verschiedene verschiedenen verschiedener wenige
        wenigen deren dessen derselbe dieselbe dasselbe eigene eigenen jeweiligen""",
    "preposition": """in im an am auf aus bei für mit nach von vom zum zur über unter zu vor hinter
        neben zwischen durch gegen ohne um bis seit ab wegen trotz während statt anstatt außer
        ausser innerhalb außerhalb gegenüber beim ins ans aufs per pro gemäß laut mittels anhand
        aufgrund bezüglich hinsichtlich entlang als wie""",
    "conjunction": "und oder aber sowie sondern denn bzw beziehungsweise",
    "pronoun": """ich du er sie es wir ihr man mich mir dich dir ihn ihm uns euch ihnen sich wer wen
        wem was denen jemand niemand etwas nichts""",
    "auxiliary": """ist sind war waren hat haben wird werden wurde wurden bin bist seid sei seien
        wäre wären gewesen sein habe hast habt hatte hatten hätte hätten gehabt werde wirst worden
        geworden würde würden gibt gab""",
    "modal": """kann kannst können konnte konnten könnte könnten muss muß müssen musste mussten
        müsste soll sollen sollte sollten will wollen wollte wollten darf dürfen durfte mag möchte
        möchten lässt lassen""",
    "stop_unless_name": "äh ähm hm ebd vgl ca al",
    "stop": """nicht nie auch noch schon nur sehr so dann da dort hier jetzt nun heute gestern immer
        oft wieder bereits etwa eher fast ganz gar mehr weniger zwar doch jedoch also daher deshalb
        deswegen somit dabei dadurch dafür dagegen damit danach daran darauf daraus darin darüber
        darum davon dazu hierbei hierfür hierzu zudem außerdem allerdings insbesondere besonders
        beispielsweise ebenfalls ebenso sowohl weder entweder dass daß ob weil wenn falls obwohl
        indem nachdem bevor sodass wo wann warum wobei wodurch ja nein mal eben einmal selbst
        zusammen zunächst bisher jeweils je hin her hinaus oben unten sogar vielleicht meist kaum
        erst sonst trotzdem usw etc z.b z.b. d.h d.h. u.a u.a. ggf""",
}
_USAGES = {
    "praise": """hervorragende hervorragenden hervorragender hervorragendes großartige großartigen
        großartiger großartiges leistungsstarke leistungsstarken leistungsstarker leistungsstarkes
        wunderbare wunderbaren wunderbarer wunderbares tolle tollen toller tolles beste besten
        bester bestes""",
    "label": """abb abbildung abs absatz abschnitt anhang artikel band bd beispiel kap kapitel nr
        schritt seite seiten tab tabelle teil version""",
    "designator": "hepatitis kategorie klasse phase stufe typ vitamin",
}

GERMAN = Profile(
    code="de",
    name="German",
    stemmer="german",
    model="german",
    modifiers_agree=True,
    has_cases=True,
    capitalises_nouns=True,
    # An adjective takes the ending that it has after "der", "die" and "das".
    regular_plurals=((r"(.{3,}(?:lich|isch|ig|al|iv|bar|ell|är|sam|haft)e)[mnrs]", ""),),
    closes_compounds=True,
    function_words=_FUNCTION_WORDS,
    usages=_USAGES,
)
