"""The sentences that run through cues."""

from aulari.subtitles.sentences import CueWord, Sentence, find_sentences

__all__ = ["CueWord", "Sentence", "find_sentences"]
