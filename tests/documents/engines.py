"""Translators whose output a test can foresee."""

import re

MARKER = re.compile(r"(</?[shn]\d+/?>|x_\d+)")


def on_prose(change):
    def translate(texts):
        return [
            "".join(p if MARKER.fullmatch(p) else change(p) for p in MARKER.split(text))
            for text in texts
        ]

    return translate


shouting = on_prose(str.upper)


def knowing(answers):
    """Fails on any text but these."""
    return lambda texts: [answers[text] for text in texts]
