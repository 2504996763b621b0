"""Cutting words into prefixes, stem and suffixes, and putting them together again."""

from aulari.morphs.parts import Morphs

__all__ = ["Morphs"]
