"""Reading the languages of each family of models from its configuration and its vocabulary."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any

from aulari.pretrained.card import Card, Languages
from aulari.pretrained.codes import closest, listed_in, standard

MODEL_TYPES = ("marian", "m2m_100", "t5", "mt5")
"""As `config.json` has them. NLLB's is M2M100's."""

_MARIAN_TAG = re.compile(r">>(\w+)<<")
_M2M100_TAG = re.compile(r"__([a-z]{2,3})__")
_NLLB_TAG = re.compile(r"([a-z]{3}_[A-Z][a-z]{3})")
_T5_TASK = re.compile(r"translation_([a-z]{2,3})_to_([a-z]{2,3})")
_T5_POSITIONS = 1024  # Its positions are relative, so only memory bounds them.


def card_of(config: Any, tokenizer: Any, vocabulary: list[str]) -> Card:
    """From transformers' configuration and tokeniser, and the pieces that the network has."""
    unprintable = [tokenizer.unk_token, tokenizer.pad_token, tokenizer.bos_token]
    card = partial(
        Card,
        end=tokenizer.eos_token,
        banned=[piece for piece in unprintable if piece in vocabulary],
        positions=getattr(config, "max_position_embeddings", _T5_POSITIONS),
    )
    if config.model_type == "marian":
        sources, targets = (
            _untagged(listed_in(written))
            for written in (tokenizer.source_lang, tokenizer.target_lang)
        )
        tags = _tags(_MARIAN_TAG, vocabulary)
        if tags and (not targets.default or closest(targets.default, tags)):
            targets = Languages(tags, targets.default or _only(tags))
        return card("marian", sources, targets)
    if config.model_type == "m2m_100":
        if tags := _tags(_M2M100_TAG, vocabulary):
            return card("m2m100", Languages(tags), Languages(tags))
        if not (tags := _tags(_NLLB_TAG, vocabulary)):
            raise ValueError("its vocabulary has no language tags, such as __es__ or spa_Latn")
        tag_last = bool(getattr(tokenizer, "legacy_behaviour", False))
        return card("nllb", Languages(tags), Languages(tags), tag_last=tag_last)
    prompts = {
        f"{standard(pair[1])} {standard(pair[2])}": settings.get("prefix", "")
        for task, settings in (getattr(config, "task_specific_params", None) or {}).items()
        if (pair := _T5_TASK.fullmatch(task))
    }
    sources, targets = (_untagged(pair.split()[side] for pair in prompts) for side in (0, 1))
    return card("t5", sources, targets, prompts=prompts)


def _tags(form: re.Pattern[str], vocabulary: list[str]) -> dict[str, str]:
    """Of two tags for one language the first is kept, which in OPUS-MT is the more frequent."""
    tags: dict[str, str] = {}
    for match in filter(None, map(form.fullmatch, vocabulary)):
        if language := standard(match[1]):
            tags.setdefault(language, match[0])
    return tags


def _untagged(languages: Iterable[str]) -> Languages:
    tags = dict.fromkeys(languages, "")
    return Languages(tags, _only(tags))


def _only(tags: dict[str, str]) -> str | None:
    return next(iter(tags)) if len(tags) == 1 else None
