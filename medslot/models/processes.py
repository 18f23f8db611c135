"""The processes that `accelerate launch` starts to train one model together."""

import os
from typing import Any

from medslot.errors import ConfigError, needs_extra


def process_group() -> Any:
    """Return accelerate's state: this process's device and index, and the number of processes."""
    with needs_extra("train", "Training in several processes"):
        import torch
        from accelerate import PartialState
        from accelerate.utils import parse_flag_from_env

    # Unless told that they have only a CPU, accelerate leaves each process to train alone.
    have_only_cpu = _has_peers() and not torch.accelerator.is_available()
    return PartialState(cpu=parse_flag_from_env("ACCELERATE_USE_CPU") or have_only_cpu)


def is_one_of_several() -> bool:
    """Tell whether a launcher started other processes beside this one. With no launcher, torch is not imported."""
    return (_has_peers() or "ACCELERATE_USE_CPU" in os.environ) and process_group().num_processes > 1


def refuse_several(command: str) -> None:
    if is_one_of_several():
        raise ConfigError(f"'medslot {command}' takes one device a run. Start separate jobs, not 'accelerate launch'.")


def _has_peers() -> bool:
    return os.environ.get("WORLD_SIZE", "1") != "1"
