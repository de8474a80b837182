"""Italian."""

from es_kw.languages.profile import Profile

ITALIAN = Profile(
    code="it",
    name="Italian",
    stemmer="italian",
    modifiers_agree=True,
    elisions="l d un dell all dall nell sull quest",
)
