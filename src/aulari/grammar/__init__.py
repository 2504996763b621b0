"""Stochastic inversion transduction grammars, and the phrase pairs of their best parses."""
