"""Training under `accelerate launch`, with two CPU processes."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch import nn

import medslot
from medslot.models.base import Run
from medslot.models.folder import load_model, read_manifest
from medslot.models.neural.loop import Task, run_training
from medslot.models.processes import process_group
from medslot.models.train import train
from medslot.models.training_config import LoopConfig
from tests.model_suite import toy_documents, write_toy_data

SMALL = {"tokenizer": "regex", "epochs": 5, "batch_size": 8, "learning_rate": 0.02, "lstm_width": 16, "dropout": 0.1}


def fit_line():
    """Fit 13 points in batches of 3, which two processes share unevenly. Return the weights and the points seen."""
    torch.manual_seed(0)
    network, seen = nn.ModuleDict({"used": nn.Linear(1, 1), "unused": nn.Linear(1, 1)}), []

    def loss(batch, _):
        seen.extend(batch)
        points = torch.tensor(batch)[:, None] / 13
        return (network["used"](points) - 3 * points).square().mean()

    config = LoopConfig(epochs=2, batch_size=3, optimizer="sgd", learning_rate=0.1, weight_decay=0.1, precision="fp32")
    run_training(Task(network, lambda _: range(13), lambda _: 1, loss), config, Run())
    return nn.utils.parameters_to_vector(network.parameters()).tolist(), len(seen)


def interrupt(row):
    raise KeyboardInterrupt


def test_two_processes_share_each_batch_and_resume_into_one_model(tmp_path):
    data = write_toy_data(tmp_path / "data")
    with pytest.raises(KeyboardInterrupt):
        train("lstm-copy", data, tmp_path / "model", SMALL, on_epoch=interrupt)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2"]
    launch += ["--main_process_ip=127.0.0.1", f"--main_process_port={port}", "-m", "tests.models.test_processes"]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    root = Path(__file__).parents[2]
    done = subprocess.run([*launch, tmp_path], cwd=root, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr

    alone, points = fit_line()
    first, second = (torch.load(tmp_path / f"line-{index}", weights_only=True) for index in range(2))
    assert first[0] == second[0] == pytest.approx(alone, abs=1e-5)
    assert (first[1], second[1], points) == (18, 8, 26)
    assert [row["epoch"] for row in read_manifest(tmp_path / "model")["training"]["history"]] == [1, 2, 3, 4, 5]
    assert load_model(tmp_path / "model").dev_f1(toy_documents(24, seed=2)) > 0.8
    assert not (tmp_path / "model/.unfinished").exists()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    torch.save(fit_line(), folder / f"line-{process_group().process_index}")
    medslot.train("lstm-copy", folder / "data", folder / "model", SMALL)
