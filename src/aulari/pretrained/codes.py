"""The codes by which models name languages: `es`, `spa`, `spa_Latn`, `cmn_Hans`, `pt_BR`."""

from collections.abc import Iterable

_OWN_CODES = {"pob": "pt-BR", "ns": "nso", "jap": "ja"}
_SAME = {"nb": "no"}


def standard(code: str) -> str | None:
    """The BCP 47 tag for a model's code, by its usual name: Standard Arabic is `ar`."""
    import langcodes

    code = _OWN_CODES.get(code, code)
    return langcodes.standardize_tag(code, macro=True) if langcodes.tag_is_valid(code) else None


def language_of(code: str) -> str:
    """What two codes share if they are forms of one language."""
    language = (standard(code) or code).partition("-")[0]
    return _SAME.get(language, language)


def closest(wanted: str, known: Iterable[str]) -> str | None:
    """The nearest form of the same language: for `zh-TW`, `zh-Hant` before `zh-Hans`."""
    import langcodes

    language, tag = language_of(wanted), standard(wanted) or wanted
    forms = [other for other in known if language_of(other) == language]
    return min(forms, key=lambda form: (langcodes.tag_distance(tag, form), len(form)), default=None)


def listed_in(written: str | None) -> list[str]:
    """The languages of `es` or `cat+oci+spa`. A group, such as `itc` or `ROMANCE`, lists none."""
    tags = [standard(code) for code in (written or "").replace("+", " ").split()]
    known = [tag for tag in tags if tag and not english_name(tag).endswith("languages")]
    return known if len(known) == len(tags) else []


def english_name(tag: str) -> str:
    import langcodes

    return langcodes.Language.get(tag).language_name()
