"""Pretrained translators from Hugging Face, converted once and run by CTranslate2."""

from aulari.pretrained.card import LanguageError
from aulari.pretrained.engine import PretrainedEngine
from aulari.pretrained.model import ADAPTED, EXPORTED, SEARCH, PretrainedModel, is_pretrained
from aulari.pretrained.opus import opus_mt_route

__all__ = [
    "ADAPTED",
    "EXPORTED",
    "SEARCH",
    "LanguageError",
    "PretrainedEngine",
    "PretrainedModel",
    "is_pretrained",
    "opus_mt_route",
]
