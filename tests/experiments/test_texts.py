from aulari.experiments import read_experiment
from aulari.experiments.texts import read_texts


def test_what_is_held_out_reaches_no_system_even_through_its_tags(tmp_path):
    for language, word in ("es", "casa"), ("eu", "etxe"):
        lines = (f"{word}|{word}|NOUN {n}|{n}|NUM\n" for n in range(100))
        (tmp_path / f"train.{language}").write_text("".join(lines))
    (tmp_path / "study.toml").write_text(
        'from = "es"\nto = "eu"\ntrain = "train"\nmono_share = 0.5\n'
        'systems = [{ name = "with" }, { name = "without", mono = false }]'
    )
    experiment = read_experiment(tmp_path / "study.toml")
    texts = read_texts(experiment)
    mono, plain = map(texts.for_training, experiment.systems)
    assert (mono.train, mono.dev, plain.mono) == (plain.train, plain.dev, [])
    parts = [texts.tests["held-out"].target, mono.mono, mono.dev.target, mono.train.target]
    # A tenth is the test, half of the other 90 is monolingual, and a tenth of 45 is for tuning.
    assert list(map(len, parts)) == [10, 45, 4, 41]
    assert {line for part in parts for line in part} == {f"etxe {n}" for n in range(100)}
    tagged = {f"etxe {words[1].form}" for words in plain.tagged[1]}
    assert tagged == {*plain.train.target, *plain.dev.target}
    assert len(mono.tagged[1]) == 90
