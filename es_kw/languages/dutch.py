"""Dutch."""

from es_kw.languages.profile import Profile

_FUNCTION_WORDS = {
    "stop_unless_name": """januari februari maart april mei juni juli augustus september oktober
        november december maandag dinsdag woensdag donderdag vrijdag zaterdag zondag eh ehm uh uhm
        ibid pp et""",
    "determiner": """de het een deze dit hun dat mijn jouw uw haar ons onze elk elke ieder iedere
        alle geen veel vele weinig enkele sommige andere ander beide welk welke zulke meerdere
        verschillende eigen dezelfde hetzelfde der des""",
    "preposition": """van in op aan met voor door over naar uit bij tegen om tot onder boven tussen
        zonder na sinds tijdens volgens vanaf vanuit binnen buiten achter naast rond langs via per
        wegens vanwege ondanks als dan ten ter""",
    "conjunction": "en of maar want noch",
    "pronoun": """ik je hij zij ze we wij die te jij u jullie me mij jou hem hen zich men wie wat
        iets niets iemand niemand alles iedereen er""",
    "auxiliary": """is zijn was waren heeft hebben wordt worden werd ben bent geweest heb hebt had
        hadden gehad word werden geworden""",
    "modal": """kan kun kunt kunnen kon konden moet moeten moest moesten mag mogen wil willen wilde
        zal zullen zou zouden gaat gaan ging doet doen laat laten""",
    "number": """één twee drie vier vijf zes zeven acht negen tien elf twaalf twintig honderd
        duizend miljoen miljard procent eerste tweede derde laatste ii iii iv vii viii ix xii xiii
        xiv""",
    "stop": """niet nooit ook nog al alleen zeer heel erg zo toen daar hier nu vandaag gisteren
        altijd vaak soms reeds bijna meer meest minder wel toch echter dus daarom daarna
        daarbij daarmee daarvan daarnaast daardoor hierbij hiermee hiervoor waar waarin waarbij
        waarmee waarvan waardoor waarop waarom wanneer hoe omdat zodat terwijl hoewel indien nadat
        voordat zoals zowel ja nee even eens zelf zelfs samen misschien vooral bijvoorbeeld ongeveer
        af toe mee heen terug steeds pas eerst enz etc""",
    "noun_after_article": "weer net",
}
_USAGES = {
    "praise": """uitstekend uitstekende geweldig geweldige prachtig prachtige krachtig krachtige
        fantastisch fantastische mooi mooie beste goede""",
    "label": """afbeelding artikel bijlage blz deel fig figuur hoofdstuk pagina paragraaf sectie
        stap tabel versie voorbeeld""",
    "designator": "categorie fase groep hepatitis klasse niveau type vitamine",
}

DUTCH = Profile(
    code="nl",
    name="Dutch",
    stemmer="dutch_porter",
    modifiers_agree=True,
    closes_compounds=True,
    function_words=_FUNCTION_WORDS,
    usages=_USAGES,
)
