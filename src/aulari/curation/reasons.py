"""Why a pair is dropped, in the order in which the reasons are counted."""

OVERLAP = "test-overlap"
UNTRANSLATED = "untranslated"
SWAPPED = "swapped"
WRONG_LANGUAGE = "wrong-language"
DUPLICATE = "duplicate"
MISALIGNED = "misaligned"

OPTIONAL = UNTRANSLATED, SWAPPED, WRONG_LANGUAGE, DUPLICATE, MISALIGNED
"""Those that can be turned off."""
