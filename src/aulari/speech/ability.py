"""Which sizes of Whisper are poor in which languages.

Poor is over 20% of words wrong on FLEURS, by the tables of Radford et al. 2022 and, for large-v3,
the chart in Whisper's README. Basque is not in FLEURS; there the chart gives 39% on Common Voice.
"""

from aulari.runtime.languages import base_language

_FIRST_GOOD_AT = {
    "tiny": "en es",
    "base": "de it pt",
    "small": "ca fr id ja ko ms nl pl ru tr uk",
    "medium": "da el fi fil hr nb no ro sk sv th vi zh",
    "large-v2": "ar bg bs cs gl hu mk",
    "large-v3": "az et hi lv sl sr ta yue",
}
_SIZES = list(_FIRST_GOOD_AT)


def weakness(size: str, language: str) -> str | None:
    """What to tell someone who uses OpenAI's model of this `size` for `language`, if anything."""
    import langcodes

    code = base_language(language)
    good = next((size for size in _SIZES if code in _FIRST_GOOD_AT[size].split()), None)
    rank = _SIZES.index(size.removesuffix(".en").removesuffix("-turbo"))
    if good and _SIZES.index(good) <= rank:
        return None
    name = langcodes.get(code).display_name()
    better = "--asr large-v3-turbo" if good else f"a Whisper fine-tuned for {name}, with --asr"
    return (
        f"Whisper {size} is poor in {name}: expect more than one word in five to be wrong. "
        f"Use {better}."
    )
