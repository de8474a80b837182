"""Portuguese."""

from es_kw.languages.profile import Profile

PORTUGUESE = Profile(
    code="pt",
    name="Portuguese",
    stemmer="portuguese",
    model="portuguese",
    modifiers_agree=True,
)
