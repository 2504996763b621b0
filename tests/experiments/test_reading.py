import re
from pathlib import Path

import pytest

from aulari import InputError
from aulari.experiments import read_experiment

SHIPPED = Path(__file__).parents[2] / "experiments"
HEAD = 'from = "es"\nto = "eu"\ntrain = "data/train"\n'
ONE = '[[systems]]\nname = "a"\n'


@pytest.fixture
def read(tmp_path):
    def read(text, *arguments):
        (tmp_path / "study.toml").write_text(HEAD + text)
        return read_experiment(tmp_path / "study.toml", *arguments)

    return read


def test_settings_go_from_common_to_inherited_to_own_to_the_command_line(read):
    text = f"""
        settings = {{ lm.order = 3, casing.order = 2, tuning.rounds = 1, network.width = 64 }}
        {ONE}minutes = 2
        settings = {{ lm.order = 4, tuning.rounds = 2 }}
        [[systems]]
        name = "b"
        like = "a"
        settings.tuning.rounds = 3
        [[systems]]
        name = "c"
        system = "lstm"
    """
    a, b, c = read(text).systems
    assert (b.recipe.casing.order, b.recipe.lm.order, b.recipe.tuning.rounds) == (2, 4, 3)
    assert (a.recipe.tuning.rounds, c.recipe.network.width) == (2, 64)
    assert [system.minutes for system in (a, b, c)] == [2, 2, None]
    a, b, c = read(text, {"minutes": 5}, {"lm.order": "6", "b:tuning.rounds": "0"}).systems
    assert [(s.recipe.lm.order, s.recipe.tuning.rounds) for s in (a, b)] == [(6, 2), (6, 0)]
    assert a.minutes == c.minutes == 5


def test_paths_are_relative_to_the_file_unless_the_command_gives_them(read, tmp_path):
    text = f'settings.analysis.source_treebank = "es.conllu"\n{ONE}'
    given = {"test": ["a/news.tsv.gz", "old=a/test", "a/x=1/newstest.2014"]}
    experiment = read(text, given, {"analysis.target_treebank": "eu.conllu"})
    analysis = experiment.systems[0].recipe.analysis
    assert experiment.train == [tmp_path / "data/train"]
    assert analysis.source_treebank == str(tmp_path / "es.conllu")
    assert analysis.target_treebank == "eu.conllu"
    assert {name: str(path) for name, path in experiment.tests.items()} == {
        "news": "a/news.tsv.gz",
        "old": "a/test",
        "newstest.2014": "a/x=1/newstest.2014",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no systems"),
        ("seeds = = 2", "line 4"),
        (f"baselin = 'a'\n{ONE}", "Did you mean baseline?"),
        (f"baseline = 'b'\n{ONE}", "no system named 'b'"),
        (f"seeds = [1, 1]\n{ONE}", "seeds must be"),
        (f"seeds = 0\n{ONE}", "seeds must be"),
        (f"mono_share = 50\n{ONE}", "0.5 for half"),
        (f"case = 'lower'\n{ONE}", "with, without, both"),
        (f"measures = ['meteor']\n{ONE}", "no measure 'meteor'"),
        (f"tokenized = 'no'\n{ONE}", "true or false"),
        (f"test = ['a/test', 'b/test']\n{ONE}", "Two tests are named test"),
        (f"settings.lm.ordre = 3\n{ONE}", "Did you mean lm.order"),
        (f"{ONE}lm.order = 3", "system a: There is no key 'lm'"),
        (f"{ONE}settings.lm.order = 0", "system a: lm.order must be"),
        (f"{ONE}settings.network.width = 64", "system a: There is no setting"),
        (f"{ONE}system = 'lstm'\nsettings.network.width = 50", "multiple of 32"),
        (f"{ONE}system = 'lstm'\nmono = true", "needs monolingual text"),
        (f"{ONE}mono = true", "needs monolingual text"),
        (f"{ONE}minutes = 0", "above 0"),
        (f"{ONE}like = 'a'", "not an earlier system"),
        (f"{ONE}[[systems]]\nname = 'A'", "Two systems are named A"),
        (f"{ONE}[[systems]]\nsystem = 'lstm'", "system 2: It has no name"),
        ("[[systems]]\nname = '../a'", "cannot name a system"),
        ("[[systems]]\nname = 'a@2'", "cannot name a system"),
    ],
)
def test_a_mistake_is_named_with_its_file(read, text, message):
    with pytest.raises(InputError, match=rf"study\.toml: .*{re.escape(message)}"):
        read(text)


def test_the_file_of_2008_has_the_twelve_systems_of_the_campaign(shared):
    experiment = read_experiment(SHIPPED / "2008.toml", {"train": "corpus"})
    rows = (shared / "campaign-2008/scores.tsv").read_text().splitlines()[1:]
    recipes = {system.name: system.recipe for system in experiment.systems}
    assert list(recipes) == [row.split("\t")[0] for row in rows]
    assert len(set(recipes.values())) == 12
    final, both = recipes["avivavoz-final"], recipes["IXA.matrex+seg"]
    assert (final.factors.tags, final.morphs.use, final.factors.lemmas) == (7, "alignment", 7)
    assert (both.chunks, both.morphs.use, both.reranking.nbest) == (True, "translation", 200)
    assert experiment.casings == ("uncased", "cased")


def test_the_file_of_2017_takes_its_monolingual_text_from_the_corpus_or_from_a_file():
    alone = read_experiment(SHIPPED / "2017.toml", {"train": "corpus"})
    assert [system.uses_mono for system in alone.systems] == [False, True, True, False, False]
    assert [system.recipe.vocabulary.kind for system in alone.systems[3:]] == ["words", "bpe"]
    brought = read_experiment(SHIPPED / "2017.toml", {"train": "corpus", "mono": ["news.en"]})
    assert (alone.mono_share, brought.mono_share) == (0.5, 0)
