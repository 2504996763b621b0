"""The processes that `torchrun` starts to train one network. Alone, a process is a team of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor, distributed

from aulari.runtime.devices import choose_device
from aulari.runtime.processes import process_count, process_rank

Value = TypeVar("Value")

_PATIENCE = timedelta(hours=6)
"""One process may prepare a large corpus while the others wait."""


class Team(NamedTuple):
    device: torch.device
    rank: int = 0
    size: int = 1

    def add_up(self, tensor: Tensor) -> Tensor:
        if self.size > 1:
            distributed.all_reduce(tensor)
        return tensor

    def copy_leaders(self, tensor: Tensor) -> None:
        if self.size > 1:
            distributed.broadcast(tensor, 0)

    def leaders(self, value: Value) -> Value:
        """The `value` that process 0 has."""
        box: list[Any] = [value]
        if self.size > 1:
            distributed.broadcast_object_list(box, 0)
        return box[0]  # type: ignore[no-any-return]


@contextmanager
def join_team(device: str) -> Iterator[Team]:
    place = torch.device(choose_device(device, torch.cuda.device_count))
    if process_count() == 1:
        yield Team(place)
        return
    if place.type == "cuda":
        place = torch.device("cuda", int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
        torch.cuda.set_device(place)
    distributed.init_process_group("nccl" if place.type == "cuda" else "gloo", timeout=_PATIENCE)
    try:
        yield Team(place, process_rank(), process_count())
    finally:
        distributed.destroy_process_group()
