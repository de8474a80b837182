"""French."""

from es_kw.languages.profile import Profile

FRENCH = Profile(
    code="fr",
    name="French",
    stemmer="french",
    model="french",
    modifiers_agree=True,
    elisions="l d j n s c m t qu",
)
