"""Texts for the extractor's tests."""

import es_kw

ARTICLE = """Tidal turbines turn the flow of the sea into electricity. A tidal turbine stands on the
seabed in a narrow strait, where the current is strong and easy to predict. Each rotor blade is
shorter than that of a wind turbine, because water is far denser than air. A subsea cable carries
the power to a substation on the shore.

Salt water is hard on machines. Engineers coat the gearbox against corrosion, and a service vessel
lifts the nacelle for repairs at slack tide. The subsea cable must be buried, since anchors and
fishing gear can cut it. Biologists use sonar to learn whether harbour seals avoid the rotor blades.
So far tidal turbines cost more than offshore wind, but their output suits the power grid."""

BY_LANGUAGE = {
    "en": "The council wants more heat pumps. A heat pump needs less energy than a gas boiler.",
    "ja": "太陽光発電は天候に左右される。蓄電池があれば、太陽光発電の電力を夜にも使える。",
    "fr": "Les réseaux sociaux changent la presse. Un réseau social peut aussi nuire à la santé.",
    "de": "Die Stadt fördert Wärmepumpen. Eine Wärmepumpe braucht weniger Energie als ein Kessel.",
    "es": "La ciudad paga las bombas de calor. Una bomba de calor gasta menos que una caldera.",
    "pt": "As eleições não mudaram o governo. Uma eleição custa muito dinheiro aos municípios.",
    "it": "La città paga le pompe di calore. Una pompa di calore consuma meno di una caldaia.",
    "nl": "De stad betaalt mee aan warmtepompen. Een warmtepomp gebruikt minder dan een ketel.",
}


def keys(text, **options):
    return [keyword.key for keyword in es_kw.extract(text, **options)]


def labels(text, **options):
    return [keyword.label for keyword in es_kw.extract(text, **options)]
