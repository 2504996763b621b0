"""This process' place among those that `torchrun` started, read without loading PyTorch."""

import os


def process_count() -> int:
    return _number("WORLD_SIZE", 1)


def process_rank() -> int:
    """0 for the process that reports and writes."""
    return _number("RANK", 0)


def processes_on_this_machine() -> int:
    return _number("LOCAL_WORLD_SIZE", 1)


def _number(name: str, alone: int) -> int:
    return int(os.environ.get(name, alone)) if "TORCHELASTIC_RUN_ID" in os.environ else alone
