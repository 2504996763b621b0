from pathlib import Path

import pytest

from aulari import InputError
from aulari.runtime.settings import changed, parse_assignments
from aulari.systems.recipe import PhraseRecipe
from aulari.tagging.settings import Analysis


def test_text_becomes_the_type_of_its_setting():
    written = [
        "search.pops = 7",
        "Search.Monotone=yes",
        "tuning.method=MERT",
        "phrases.discount=.5",
    ]
    recipe = changed(PhraseRecipe(), parse_assignments(written))
    assert (recipe.search.pops, recipe.search.monotone) == (7, True)
    assert (recipe.tuning.method, recipe.phrases.discount) == ("mert", 0.5)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("pops=3", "Did you mean search.pops"),
        ("search.pops=0", "from 1 to"),
        ("search.pops=1.5", "whole number"),
        ("phrases.discount=nan", "a number from"),
        ("tuning.method=pro", "mira, mert"),
        ("search", "KEY=VALUE"),
    ],
)
def test_a_wrong_setting_says_what_is_right(assignment, message):
    with pytest.raises(InputError, match=message):
        changed(PhraseRecipe(), parse_assignments([assignment]))


def test_a_files_name_keeps_its_case_and_is_relative_to_the_given_folder():
    changes = {"source_treebank": "UD/Es.conllu", "target_treebank": "~/eu.conllu"}
    settings = changed(Analysis(), changes, folder=Path("recipes"))
    assert Path(settings.source_treebank) == Path("recipes/UD/Es.conllu")
    assert Path(settings.target_treebank) == Path.home() / "eu.conllu"
    assert changed(settings, {"source_treebank": ""}, folder=Path("recipes")).source_treebank == ""
    with pytest.raises(InputError, match="must be text"):
        changed(settings, {"source_treebank": True})
