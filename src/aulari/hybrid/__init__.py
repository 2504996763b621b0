"""The hybrid engine: both other engines propose, and models of both kinds choose."""

from aulari.hybrid.engine import HybridEngine
from aulari.hybrid.model import HybridModel

__all__ = ["HybridEngine", "HybridModel"]
