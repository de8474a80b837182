"""Italian."""

from es_kw.languages.profile import Profile

_FUNCTION_WORDS = {
    "stop_unless_name": """gennaio febbraio marzo aprile maggio giugno luglio agosto settembre
        ottobre novembre dicembre lunedì martedì mercoledì giovedì venerdì sabato domenica ehm boh
        ibid cfr pp et state""",
    "link": "di d' del dello della dell' dei degli delle",
    "determiner": """il lo la l' i gli le un uno una un' questo questa suo sua questi queste quest'
        quel quello quella quelli quelle quei quegli mio mia miei mie tuo tua suoi sue nostro nostra
        nostri nostre vostro vostra loro ogni tutto tutta tutti tutte altro altra altri altre alcuni
        alcune qualche qualsiasi nessun nessuna molto molta molti molte poco poca pochi poche tanto
        tanti tante stesso stessa stessi stesse tale tali vari varie diversi diverse ciascun
        entrambi proprio propria propri""",
    "preposition": """a al alla all' da dal dalla in nel nella nell' con su sul per tra fra ad allo
        ai agli alle dallo dall' dai dagli dalle nello nei negli nelle col sullo sulla sull' sui
        sugli sulle senza contro sopra sotto dentro durante mediante tramite attraverso presso
        secondo oltre fino dopo grazie rispetto""",
    "conjunction": "e ed o ma oppure né",
    "pronoun": """io lui lei noi che si non tu voi egli esso essa essi esse mi ti ci vi li ne me te
        sé ce c' ciò chi cui quale quali qualcosa qualcuno niente nulla nessuno""",
    "auxiliary": """è sono ha hanno sei siamo siete erano fu furono sia siano sarà saranno
        sarebbe fosse stata essere essendo ho hai abbiamo avete aveva avevano avrà avrebbe abbia
        avuto avere aver sta stanno viene vengono venne""",
    "modal": """può possono possiamo potrebbe potrà possa deve devono dovrebbe fa fanno fare va
        vanno""",
    "number": """due tre quattro cinque sette otto nove dieci undici dodici trenta cento mille mila
        milione milioni miliardo miliardi primo prima primi prime seconda terzo terza ultimo ultima
        ultimi ultime ii iii iv vii viii ix xii xiii xiv""",
    "stop": """più meno anche ancora già sempre mai spesso qui qua lì là così adesso oggi ieri
        domani poi allora inoltre invece solo soltanto quasi bene come quando dove quanto perché
        poiché quindi dunque però tuttavia mentre se sebbene cioè infatti forse sì no troppo
        abbastanza fuori circa insieme soprattutto pure volta volte ecc""",
    "noun_after_article": "era ora stati stato verso",
}
_USAGES = {
    "praise": """eccellente eccellenti magnifico magnifica meraviglioso meravigliosa ottimo ottima
        fantastico fantastica potente potenti migliore migliori buon buona""",
    "label": """allegato appendice articolo cap capitolo esempio fig figura pag pagina pagine
        paragrafo parte passo sezione tabella versione vol volume""",
    "designator": "categoria classe epatite fase gruppo livello tipo vitamina",
}

ITALIAN = Profile(
    code="it",
    name="Italian",
    stemmer="italian",
    modifiers_agree=True,
    elisions="l d un dell all dall nell sull quest",
    function_words=_FUNCTION_WORDS,
    usages=_USAGES,
)
