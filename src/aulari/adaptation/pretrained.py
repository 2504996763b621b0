"""Fine-tuning a pretrained model."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from aulari.adaptation import characters
from aulari.adaptation.fine_tuning import FineTuning
from aulari.adaptation.running import (
    Pair,
    affordable_pieces,
    fine_tune,
    numbered,
    to_learn,
    to_validate,
)
from aulari.corpus.files import ParallelText
from aulari.neural.shapes import MAX_PIECES
from aulari.pretrained import LanguageError, PretrainedModel
from aulari.pretrained.card import Card
from aulari.pretrained.convert import CONFIG, added_pieces, convert, load_network
from aulari.pretrained.growing import GrownNetwork
from aulari.pretrained.learning import Tuning
from aulari.pretrained.model import TOKENIZER_FILES, WEIGHTS
from aulari.pretrained.pieces import VOCABULARY, cutters
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.settings import AUTO
from aulari.store.arrays import fingerprint
from aulari.store.hub import ConversionError
from aulari.systems.neural import summary
from aulari.systems.run import Run
from aulari.systems.team import training_team
from aulari.text.tokens import tokenize
from aulari.trainer.checkpoint import History

_EPOCHS = 2
_DROPOUT = 0.1
_RATES = {"t5": 5e-4, "marian": 1e-4, "m2m100": 5e-5, "nllb": 5e-5}
"""T5's weights are some ten times the size of the others'."""
_RATE_OF_NEW_ROWS = 0.025
"""As a share of the size of their table's values, which differs much between families."""
_VALIDATION_PAIRS = 100
_CLOSING_SECONDS_FOR_A_WEIGHT = 1.5e-7
"""To save and to convert."""


def adapt_pretrained(
    model: PretrainedModel,
    languages: tuple[str, str],
    text: ParallelText,
    dev: ParallelText,
    settings: FineTuning,
    run: Run,
    folder: Path,
) -> dict[str, Any]:
    """Fills the empty `folder` with a model for this pair. Returns how it was made."""
    if settings.keep == AUTO and not _translates(model, languages):
        settings = replace(settings, keep=0)
    settings = replace(settings, learning=replace(settings.learning, optimizer="adam"))
    model = model.for_pair(*languages)
    original = model.original()
    pairs, held = _tokenized(text), _tokenized(to_validate(dev, text, _VALIDATION_PAIRS))
    card = replace(model.card, characters=_characters(model, pairs))
    try:
        (folder / WEIGHTS).mkdir()
        cut = [_cut(model, card, part) for part in (pairs, held)]
        told = _train(model, card, original, cut, settings, run, folder / WEIGHTS)
        with run.stages.timed("exporting"), progress.task("Converting"):
            for name in CONFIG, *TOKENIZER_FILES:
                if (original / name).is_file():
                    shutil.copyfile(original / name, folder / WEIGHTS / name)
            convert(folder / WEIGHTS, folder)
    except ConversionError as error:
        raise InputError(f"Cannot adapt {model.name}: {error}. Copy it again.") from error
    replace(card, aligns=Card.read(folder).aligns, training=told).write(folder)
    return told


def _translates(model: PretrainedModel, languages: tuple[str, str]) -> bool:
    """Whether it has learnt this pair before, and so has a general domain to keep."""
    try:
        Card.read(model.folder).direction(model.name, *languages)
    except LanguageError:
        return False
    return True


def _tokenized(text: ParallelText) -> list[Pair]:
    return list(zip(map(tokenize, text.source), map(tokenize, text.target), strict=True))


def _characters(model: PretrainedModel, pairs: Sequence[Pair]) -> tuple[str, str]:
    """Those that it will have been taught to read and to write."""
    read, written = model.card.characters
    read += characters.to_read(pairs, model.cutters[0].lacks)
    source, target = cutters(model.folder, (read, written))
    shown = [characters.as_shown(pair, source.lacks) for pair in pairs]
    return read, written + characters.to_write(shown, target.alters)


def _cut(model: PretrainedModel, card: Card, pairs: Sequence[Pair]) -> list[Pair]:
    """Into pieces, with the tags or the prompt that translating adds."""
    source, target = cutters(model.folder, card.characters)
    direction = model.direction(None, None)
    return [
        (
            [*direction.opening(source), *source.tokens(shown)[0], *direction.ending],
            [*direction.prefix, *target.tokens(wanted)[0], card.end],
        )
        for shown, wanted in (characters.as_shown(pair, source.lacks) for pair in pairs)
    ]


def _train(
    model: PretrainedModel,
    card: Card,
    original: Path,
    cut: Sequence[list[Pair]],
    settings: FineTuning,
    run: Run,
    folder: Path,
) -> dict[str, Any]:
    """Writes the weights into `folder`. `cut` has the pairs to learn from, and those held out."""
    vocabulary = json.loads((model.folder / VOCABULARY).read_bytes())
    if new := sorted(set("".join(card.characters)).difference(vocabulary)):
        progress.remark(f"New characters: {' '.join(new[:60])}{' …' * (len(new) > 60)}")
    dropout = _DROPOUT if settings.learning.dropout == AUTO else settings.learning.dropout
    with training_team(run) as team:
        name = "dropout_rate" if card.family == "t5" else "dropout"
        loaded = load_network(original, **{name: dropout}).to(team.device)
        settings = settings.scheduled(
            sum(len(target) for _, target in cut[0]),
            affordable_pieces(loaded.num_parameters(), "float32", run, team),
            epochs=_EPOCHS,
            rate=_RATES[card.family],
            dropout=dropout,
        )
        pace = _RATE_OF_NEW_ROWS / settings.learning.rate
        network = GrownNetwork(loaded, vocabulary, added_pieces(original), new, pace)
        too_long = min(MAX_PIECES, card.positions)
        text = to_learn(cut[0], network.id_of, too_long)
        dev = numbered(cut[1], network.id_of, too_long)
        forced = len(model.direction(None, None).prefix)
        task = Tuning(network.eval(), text, dev, forced, settings.learning)
        weights = (each.detach().cpu().numpy() for each in network.parameters())
        history, settings = fine_tune(
            task,
            settings,
            run,
            team,
            inputs=fingerprint(text, dev, *weights),
            closing=3 + _CLOSING_SECONDS_FOR_A_WEIGHT * loaded.num_parameters(),
            new_rows=network.new_rows,
        )
    network.save(folder)
    return {"fine_tuning": asdict(settings), "runs": [_summary(history)]}


def _summary(history: History) -> dict[str, Any]:
    losses = [{"epochs": epochs, "loss": round(-score, 3)} for epochs, score in history.scores]
    return summary(history) | {"validations": losses}
