"""English."""

from es_kw.languages.profile import Profile

ENGLISH = Profile(
    code="en",
    name="English",
    stemmer="porter",
    model="english",
    prior=35,
    verbs_look_like_nouns=True,
    plural_endings=("s",),
    regular_plurals=((r"(.{2,})ies", r"\1y"), (r"(.{2,}[bdfghklmnprtvw])s", r"\1")),
    abbreviations="Mr Mrs Ms Dr Prof St Mt Fig vs cf",
    clitics="s S d m ll re ve",
    negation=("n't", "not"),
)
