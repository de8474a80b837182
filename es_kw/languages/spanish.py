"""Spanish."""

from es_kw.languages.profile import Profile

SPANISH = Profile(
    code="es",
    name="Spanish",
    stemmer="spanish",
    model="spanish",
    modifiers_agree=True,
)
