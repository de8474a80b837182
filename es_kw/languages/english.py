"""English."""

from es_kw.languages.profile import Profile

_FUNCTION_WORDS = {
    "link": "of",
    "determiner": """a an the this these those my your his her its our their whose each every
        another any some no all both either neither several many few much such other various certain
        numerous own same""",
    "preposition": """about above across after against along alongside amid among amongst around as
        at before behind below beneath beside besides between beyond by concerning despite during
        except for from in including inside into like near on onto outside over per regarding since
        than through throughout toward towards under underneath unlike until upon using versus via
        vs vs. with within without according due accessing allowing comprising containing featuring
        implementing involving providing requiring""",
    "conjunction": "and or nor but",
    "pronoun": "i we you he she it they who which that me us him them whom what",
    "modal": "can cannot could may might must shall should will would do does did not never",
    "to": "to",
    "date_if_capitalised": """january february march april june july august september october
        november december jan feb apr aug sept oct nov dec monday tuesday wednesday thursday friday
        saturday sunday""",
    "auxiliary": "am is are was were be been being has have had having said says",
    "number": """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
        ninety hundred thousand million billion trillion dozen hundreds thousands millions billions
        dozens mln bln percent pct ii iii iv vii viii ix xii xiii xiv""",
    "stop": """able again ago ahead al almost alone already also although always anybody anyone
        anything anyway anywhere apart away because cf cf. doing done down dr dr. e.g e.g. eg else
        elsewhere enough et etc even ever everybody everyone everything everywhere far fig. further
        furthermore get gets getting got hence here hers herself himself how however i.e i.e. ie if
        indeed instead itself just least less let likely maybe meanwhile more moreover most mr mr.
        mrs mrs. ms. myself namely nevertheless nobody none nothing now off often oh ok okay once
        ones oneself only others otherwise ought ours ourselves out perhaps please prof. quite
        rather really so somebody somehow someone something sometimes somewhat somewhere soon still
        theirs themselves then there thereby therefore though thus today together tomorrow too
        unless up very whatever when whenever where whereas whereby wherever whether whichever while
        whoever why yes yesterday yet yours yourself yourselves a.m. p.m. pm inc corp ltd plc llc co
        yeah yep yup nope gonna wanna gotta kinda sorta uh-huh mm-hmm""",
    "stop_unless_name": """ah eh er erm hm hmm huh mhm mm uh uhm um umm ibid cit viz pp eds approx
        resp""",
}
_USAGES = {
    "praise": """amazing awesome beautiful best better blazing blazingly brilliant convenient cool
        cutting-edge delicious delightful easiest easy easy-to-use elegant excellent exciting
        fabulous fantastic fastest feature-rich full-featured fully-featured good gorgeous great
        handy high-quality impressive incredible innovative lightweight lovely marvellous marvelous
        mighty neat nice outstanding popular powerful remarkable simple sleek sophisticated splendid
        state-of-the-art stunning superb terrific tiny ultimate useful user-friendly versatile
        wonderful world-class""",
    "quality": """comprehensive effective efficient extensible fast flexible intuitive modern
        perfect quick reliable robust""",
    "label": """annex appendix article ch chap chapter chapters eq eqn eqs equation example exercise
        fig figs figure figures footnote issue item lemma listing page pages para paragraph part ref
        refs release sec sect section sections slide step tab table tables theorem version vol
        volume""",
    "designator": """category class grade group hepatitis influenza level phase plan series stage
        tier type vitamin""",
    "eponymous": """algorithm cat comet conjecture constant criterion day dilemma disease disorder
        effect equation equations eve formula identity inequality law laws lemma lymphoma method
        palsy paradox principle razor rule sarcoma syndrome test theorem""",
    "collective": """bunch collection couple handful kind kinds lot lots number pair plenty range
        series set sort sorts type types variety""",
}

ENGLISH = Profile(
    code="en",
    name="English",
    stemmer="porter",
    model="english",
    prior=35,
    verbs_look_like_nouns=True,
    plural_endings=("s",),
    regular_plurals=((r"(.{2,})ies", "y"), (r"(.{2,}[bdfghklmnprtvw])s", "")),
    abbreviations="Mr Mrs Ms Dr Prof St Mt Fig vs cf",
    clitics="s S d m ll re ve",
    negation=("n't", "not"),
    dotted_acronyms="us usa uk un eu uae ussr dc la ny nyc ai",
    strips_accents=True,
    prefixes="anti bio cyber hyper inter intra macro meta micro multi nano neuro non pre semi sub",
    hyphenated_prefixes="co de e ex post re un",
    respelled_endings={
        "isation": "ization",
        "isations": "izations",
        "iser": "izer",
        "isers": "izers",
    },
    function_words=_FUNCTION_WORDS,
    usages=_USAGES,
)
