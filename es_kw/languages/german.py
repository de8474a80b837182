"""German."""

from es_kw.languages.profile import Profile

GERMAN = Profile(
    code="de",
    name="German",
    stemmer="german",
    model="german",
    modifiers_agree=True,
    capitalises_nouns=True,
)
