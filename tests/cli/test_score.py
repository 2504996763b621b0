import gzip
import json

import pytest
import sacrebleu

REFERENCE = ["La señal llega tarde a la antena.", "Mañana veremos por qué."]
ANOTHER = ["La señal alcanza la antena con retraso.", "Veremos el motivo mañana."]
OUTPUT = ["la señal llega tarde a una antena.", "Mañana veremos el motivo."]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "ref").write_bytes("\r\n".join(REFERENCE).encode("utf-16"))
    (tmp_path / "another.gz").write_bytes(gzip.compress("\n".join(ANOTHER).encode()))
    (tmp_path / "out").write_bytes("\n".join([*OUTPUT, ""]).encode())
    return tmp_path


def test_json_has_an_object_for_each_system(run, folder):
    done = run("score", "out", "ref", "-r", "ref", "-r", "another.gz", "--json", cwd=folder)
    first, second = json.loads(done.stdout)
    assert first == {
        "system": "out",
        "bleu": pytest.approx(sacrebleu.corpus_bleu(OUTPUT, [REFERENCE, ANOTHER]).score),
        "chrf": pytest.approx(sacrebleu.corpus_chrf(OUTPUT, [REFERENCE, ANOTHER]).score),
        "signature": "BLEU|nrefs:2|case:mixed|eff:no|tok:13a|smooth:exp "
        "chrF2|nrefs:2|case:mixed|eff:yes|nc:6|nw:0|space:no",
    }
    assert (second["system"], second["bleu"], second["chrf"]) == ("ref", 100, 100)


def test_a_table_shows_the_chosen_measure_of_standard_input(run, folder):
    settings = ["--metrics", "bleu", "--lowercase", "--tokenize", "none"]
    done = run("score", "-", "-r", "ref", *settings, stdin="\n".join(OUTPUT), cwd=folder)
    expected = sacrebleu.corpus_bleu(OUTPUT, [REFERENCE], lowercase=True, tokenize="none").score
    assert [line.split() for line in done.stdout.splitlines()] == [
        ["system", "BLEU"],
        ["-", f"{expected:.2f}"],
        [],
        ["BLEU|nrefs:1|case:lc|eff:no|tok:none|smooth:exp"],
    ]


def test_each_sentence_gets_a_row_or_an_item(run, folder):
    arguments = "score", "out", "-r", "ref", "--metrics", "wer,ter", "--sentences"
    assert run(*arguments, "--format", "csv", cwd=folder).stdout.splitlines() == [
        "system,line,WER,TER",
        "out,1,28.57,14.29",
        "out,2,50.00,50.00",
    ]
    (scores,) = json.loads(run(*arguments, "--json", "--case-sensitive", cwd=folder).stdout)
    assert scores["sentences"]["ter"] == pytest.approx([200 / 7, 50])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("- -r ref", "Standard input has 1 line but ref has 2."),
        ("- -r -", "only one file"),
        ("out -r absent", "absent does not exist"),
    ],
)
def test_bad_input_gets_a_message(run, folder, arguments, message):
    assert message in run("score", *arguments.split(), stdin="a\n", code=2, cwd=folder).stderr
