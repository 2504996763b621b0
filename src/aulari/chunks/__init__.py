"""Phrase pairs from aligning the chunks of two sentences (Stroppa and Way 2006)."""

from aulari.chunks.pairs import align_chunks

__all__ = ["align_chunks"]
