"""All that a run needs to go on where it stopped, in one file that is whole or absent."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.store.atomic import new_file


@dataclass
class History:
    """Where a run stands, and how it got there."""

    seconds_allowed: float | None
    steps: int = 0
    epoch: int = 0
    batch: int = 0
    """The next one of this epoch."""
    share: float = 0.0
    """How much of the run is done, by its epochs or by its time."""
    seconds: float = 0.0
    pieces: int = 0
    learning_cpu_seconds: float = 0.0
    """Of this process, without validations and checkpoints."""
    losses: list[tuple[float, float]] = field(default_factory=list)
    """(epochs, cross-entropy for each piece)"""
    scores: list[tuple[float, float]] = field(default_factory=list)
    """(epochs, validation score)"""
    ending: str = ""
    """Why it ended, once it has."""


def save_checkpoint(path: Path, history: History, tensors: Mapping[str, Tensor]) -> None:
    with new_file(path) as draft:
        try:
            save_file(dict(tensors), draft, {"history": json.dumps(asdict(history))})
        except SafetensorError as error:
            raise InputError(
                f"Cannot write a checkpoint in {path.parent}: {error}. Make room, and run the same "
                "command to go on from the last one."
            ) from error


def load_checkpoint(path: Path, tensors: Mapping[str, Tensor]) -> History | None:
    """Fills `tensors`, if there is a checkpoint."""
    for draft in path.parent.glob(f".{path.name[:50]}.*.part"):  # What `kill -9` left.
        draft.unlink()
    if not path.is_file():
        return None
    try:
        with safe_open(path, "pt") as file:
            history = History(**json.loads(file.metadata()["history"]))
            for name, tensor in tensors.items():
                tensor.copy_(file.get_tensor(name))
    except SafetensorError as error:
        raise InputError(
            f"{path} is damaged ({error}). Delete it to train from the start."
        ) from error
    progress.remark(f"Resuming from the checkpoint after {history.steps:,} steps.")
    return history
