"""Comparing systems: which is best, whether the difference is real, and where each goes wrong."""

from aulari.compare.comparison import Comparison, compare, compare_files
from aulari.compare.published import rank_table
from aulari.compare.ranking import Ranking

__all__ = ["Comparison", "Ranking", "compare", "compare_files", "rank_table"]
