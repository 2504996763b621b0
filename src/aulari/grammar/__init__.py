"""Stochastic inversion transduction grammars, and the phrase pairs of their best parses."""

from aulari.grammar.phrases import FEATURES
from aulari.grammar.settings import Grammar
from aulari.grammar.training import Parsed, parse_corpus

__all__ = ["FEATURES", "Grammar", "Parsed", "parse_corpus"]
