"""The experiment on real post-editing times, which docs/effort.md reports."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest

from aulari.effort import choose_fit, fit, read_timings


def test_documents_keep_every_word_and_fit_a_line_best(shared, tmp_path):
    table = tmp_path / "documents.tsv"
    command = [sys.executable, "-m", "experiments.effort", "--data", shared, "--table", table]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[2])
    rows = list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))
    # The data's own notes: five people edited the same 22,471 words.
    minutes = sum(float(row["media_seconds"]) for row in rows) / 60
    assert minutes == pytest.approx(5 * 22_471 / 150)
    assert len({row["group"] for row in rows}) == 5
    assert choose_fit(fit(read_timings(table))).model == "linear"
