"""Dutch."""

from es_kw.languages.profile import Profile

DUTCH = Profile(
    code="nl",
    name="Dutch",
    stemmer="dutch_porter",
)
