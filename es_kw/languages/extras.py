"""The languages whose segmenter is an optional part of the install."""

from es_kw.errors import MissingExtraError
from es_kw.languages import PROFILES
from es_kw.languages.lookup import segmented_profile
from es_kw.languages.profile import Extra

EXTRAS = {
    one: one.segmentation.extra for one in PROFILES if one.segmentation and one.segmentation.extra
}


def installed_extras() -> tuple[str, ...]:
    return tuple(extra.name for extra in EXTRAS.values() if extra.is_installed)


def extra_for(text: str) -> Extra | None:
    """The one that this text needs, installed or not."""
    profile = segmented_profile(text)
    return EXTRAS.get(profile) if profile else None


def install_advice(name: str) -> str:
    language = next(one.name for one, extra in EXTRAS.items() if extra.name == name)
    return f"{language} documents get no keywords yet. {MissingExtraError(name)}"
