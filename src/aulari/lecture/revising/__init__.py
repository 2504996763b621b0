"""Keeping a translation in step with its transcript while people correct both."""

from aulari.lecture.revising.pairs import corrections
from aulari.lecture.revising.records import Basis, Revision, Shown, expected_ter
from aulari.lecture.revising.revision import basis_of, flag_changes, is_current, revise

__all__ = [
    "Basis",
    "Revision",
    "Shown",
    "basis_of",
    "corrections",
    "expected_ter",
    "flag_changes",
    "is_current",
    "revise",
]
