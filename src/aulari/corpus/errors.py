"""The fault of a corpus that callers may pass over."""

from aulari.runtime.errors import InputError


class LanguageLacking(InputError):
    """All that is wrong with a corpus is that it is in other languages."""
