"""Closed word classes. They are stop words, and they tell the tagger what stands next to them."""

from es_kw.languages import words

_ENGLISH = {
    words.LINK: "of",
    words.DETERMINER: """a an the this these those my your his her its our their whose each every
        another any some no all both either neither several many few much such other various
        certain numerous own same""",
    words.PREPOSITION: """about above across after against along alongside amid among amongst around
        as at before behind below beneath beside besides between beyond by concerning despite during
        except for from in including inside into like near on onto outside over per regarding since
        than through throughout toward towards under underneath unlike until upon using versus via
        vs vs. with within without according due""",
    words.CONJUNCTION: "and or nor but",
    words.PRONOUN: "i we you he she it they who which that me us him them whom what",
    words.MODAL: "can cannot could may might must shall should will would do does did not never",
    words.TO: "to",
    words.DATE_IF_CAPITALISED: """january february march april june july august september october
        november december jan feb apr aug sept oct nov dec monday tuesday wednesday thursday friday
        saturday sunday""",
    words.AUXILIARY: "am is are was were be been being has have had having said says",
    words.NUMBER: """one two three four five six seven eight nine ten eleven twelve thirteen
        fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy
        eighty ninety hundred thousand million billion trillion dozen hundreds thousands millions
        billions dozens mln bln percent pct""",
    words.STOP: """able again ago ahead al almost alone already also although always anybody
        anyone anything anyway anywhere apart away because cf cf. doing done down dr dr. e.g e.g. eg
        else elsewhere enough et etc even ever everybody everyone everything everywhere far fig.
        further furthermore get gets getting got hence here hers herself himself how however i.e
        i.e. ie if indeed instead itself just least less let likely maybe meanwhile more moreover
        most mr mr. mrs mrs. ms. myself namely nevertheless nobody none nothing now off often oh ok
        okay once ones oneself only others otherwise ought ours ourselves out perhaps please prof.
        quite rather really so somebody somehow someone something sometimes somewhat somewhere soon
        still theirs themselves then there thereby therefore though thus today together tomorrow too
        unless up very whatever when whenever where whereas whereby wherever whether whichever while
        whoever why yes yesterday yet yours yourself yourselves a.m. p.m. pm ii iii iv inc corp ltd
        plc llc co""",
}

# The other languages take their stop words from published lists, and only these classes from here.
CLOSED_CLASSES = {
    "en": _ENGLISH,
    "fr": {
        words.STOP_UNLESS_NAME: """
            janvier février mars avril mai juin juillet août septembre octobre novembre
            décembre lundi mardi mercredi jeudi vendredi samedi dimanche hier partir""",
        words.LINK: "de d' du des",
        words.ARTICLE: "le la les l'",
        words.DETERMINER: "un une ce cet cette ces son sa ses leur leurs",
        words.PREPOSITION: "à au aux en dans par pour sur avec sans contre entre selon",
        words.CONJUNCTION: "et ou mais",
        words.PRONOUN: "je tu il elle on nous vous ils elles qui se s' ne n'",
        words.AUXILIARY: "a ont est sont été était avait",
    },
    "de": {
        words.NUMBER: """
            januar februar märz april mai juni juli august september oktober november
            dezember montag dienstag mittwoch donnerstag freitag samstag sonntag""",
        words.DETERMINER: "der die das den dem des ein eine einen einem einer eines",
        words.PREPOSITION: "in im an am auf aus bei für mit nach von vom zum zur über unter",
        words.CONJUNCTION: "und oder aber",
        words.PRONOUN: "ich du er sie es wir ihr man",
        words.AUXILIARY: "ist sind war waren hat haben wird werden wurde wurden",
    },
    "es": {
        words.STOP_UNLESS_NAME: """
            enero febrero marzo abril mayo junio julio agosto septiembre octubre
            noviembre diciembre lunes martes miércoles jueves viernes sábado domingo""",
        words.LINK: "de del",
        words.ARTICLE: "el la los las",
        words.DETERMINER: "un una unos unas este esta estos estas su sus",
        words.PREPOSITION: "a al en por para con sin sobre entre contra desde",
        words.CONJUNCTION: "y e o u pero",
        words.PRONOUN: "yo él ella ellos ellas que se no",
        words.AUXILIARY: "es son fue ha han había está están",
    },
    "pt": {
        words.STOP_UNLESS_NAME: """
            janeiro fevereiro março abril maio junho julho agosto setembro outubro
            novembro dezembro segunda-feira terça-feira quarta-feira quinta-feira sexta-feira
            sábado domingo""",
        words.LINK: "de do da dos das",
        words.DETERMINER: "o a os as um uma este esta seu sua seus suas",
        words.PREPOSITION: "em no na nos nas ao à por pelo pela para com sem sobre entre",
        words.CONJUNCTION: "e ou mas",
        words.PRONOUN: "eu ele ela eles elas que se não",
        words.AUXILIARY: "é são foi foram tem têm está estão",
    },
    "it": {
        words.STOP_UNLESS_NAME: """
            gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre
            novembre dicembre lunedì martedì mercoledì giovedì venerdì sabato domenica""",
        words.LINK: "di d' del dello della dell' dei degli delle",
        words.DETERMINER: "il lo la l' i gli le un uno una un' questo questa suo sua",
        words.PREPOSITION: "a al alla all' da dal dalla in nel nella nell' con su sul per tra fra",
        words.CONJUNCTION: "e ed o ma",
        words.PRONOUN: "io lui lei noi che si non",
        words.AUXILIARY: "è sono era ha hanno",
    },
    "nl": {
        words.STOP_UNLESS_NAME: """
            januari februari maart april mei juni juli augustus september oktober
            november december maandag dinsdag woensdag donderdag vrijdag zaterdag zondag""",
        words.DETERMINER: "de het een deze dit hun",
        words.PREPOSITION: "van in op aan met voor door over naar uit bij tegen",
        words.CONJUNCTION: "en of maar",
        words.PRONOUN: "ik je hij zij ze we wij die te",
        words.AUXILIARY: "is zijn was waren heeft hebben wordt worden werd",
    },
}
