"""Experiments: the systems of one file, trained on the same text and compared on the same tests."""

from aulari.experiments.conducting import Outcome, conduct
from aulari.experiments.design import Experiment, System
from aulari.experiments.reading import read_experiment

__all__ = ["Experiment", "Outcome", "System", "conduct", "read_experiment"]
