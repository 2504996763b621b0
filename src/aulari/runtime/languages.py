"""Language codes, however users write them."""

from collections.abc import Iterable

from aulari.runtime.errors import InputError


def language_tag(code: str) -> str:
    """The standard BCP 47 form of `code`: `ES` and `spa` give `es`, `es_es` gives `es-ES`."""
    import langcodes

    if not langcodes.tag_is_valid(code.strip()):
        raise InputError(f"{code!r} is not a language code. Use one such as es, eu, ca or en-GB.")
    return langcodes.standardize_tag(code.strip())


def listed_codes(typed: Iterable[str]) -> list[str]:
    """`["es,en", "eu"]` holds three."""
    return " ".join(typed).replace(",", " ").split()


def base_language(code: str) -> str:
    """The language without region or script: `es-ES` gives `es`."""
    return language_tag(code).partition("-")[0]


def same_language(one: str, other: str) -> bool:
    return base_language(one) == base_language(other)
