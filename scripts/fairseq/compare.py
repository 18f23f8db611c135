"""Train medslot's generators and fairseq's on the same data, at the same size, for the same updates, and time both.

Times are CPU seconds on one thread, without start-up: the training loop, and decoding of the test set.
"""

import json
import math
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Annotated, Any

import torch
import typer

from medslot.document import Document
from medslot.errors import MedslotError
from medslot.evaluation.scores import score_documents
from medslot.files import check_output, write_text
from medslot.formats.jsonl import read_documents
from medslot.models.base import Run
from medslot.models.data import TrainingData, read_training_data
from medslot.models.folder import load_model
from medslot.models.registry import create_model
from medslot.models.seq2seq.config import Seq2SeqConfig

HERE = Path(__file__).parent
CONFIGS = {"lstm": "lstm", "conv-s2s": "conv-s2s-small", "transformer": "transformer-small"}
BEAM = 5
AS_FAIRSEQ = {"beam_size": BEAM, "length_penalty": 1, "precision": "fp32", "average_decay": 0}
"""fairseq's search divides scores by length, and it keeps no average of the weights."""
SIZES = {"width", "embedding_width", "encoder_layers", "decoder_layers", "subwords", "merges", "batch_size"}


def compare(
    data: Path,
    work: Annotated[Path, typer.Argument(help="A new folder for fairseq's runs.")],
    out: Annotated[Path, typer.Option(help="The JSON file to write.")] = Path("results/fairseq.json"),
    epochs: int = 6,
    lstm_copy: Annotated[Path | None, typer.Option(help="A trained lstm-copy, to time its decoding too.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace --out if it exists.")] = False,
) -> None:
    """Compare medslot with fairseq."""
    check_output(work, [data])
    check_output(out, [data], force=force)
    torch.set_num_threads(1)
    # fairseq times itself with perf_counter, so this makes it report CPU time, which other load does not distort.
    write_text(work / "sitecustomize.py", "import time\n\ntime.perf_counter = time.process_time\n")
    os.environ |= {"PYTHON": sys.executable, "OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(work.resolve()), os.getenv("PYTHONPATH")]))

    training, test = read_training_data(data), list(read_documents(data / "test.jsonl"))
    results: dict[str, Any] = {"epochs": epochs, "beam": BEAM, "test_documents": len(test), "architectures": {}}
    for name, config in CONFIGS.items():
        # Neither side validates, and both keep their last epoch.
        model: Any = create_model(config, {"epochs": epochs, **AS_FAIRSEQ})
        history = model.fit(TrainingData(training.train, unpaired_text=training.unpaired_text), Run()).history
        ours = {"training_cpu_seconds": round(sum(row["cpu_seconds"] for row in history), 1), **decode(model, test)}
        updates = epochs * math.ceil(len(model.labelled_segments(training.train)) / model.config.batch_size)
        theirs = run_fairseq(name, model.config, updates, data, work / name, test)
        results["architectures"][name] = {
            "config": config,
            "size": model.config.model_dump(include=SIZES),
            "medslot": ours,
            "fairseq": theirs,
            "training_speed_ratio": round(theirs["training_cpu_seconds"] / ours["training_cpu_seconds"], 2),
            "decoding_speed_ratio": round(ours["sentences_per_second"] / theirs["sentences_per_second"], 2),
        }
    if lstm_copy:
        results["lstm_copy"] = [compare_decoding(lstm_copy, work / "lstm", test, beam) for beam in (BEAM, 1)]
    write_text(out, json.dumps(results, indent=1) + "\n")
    print(out.read_text())


def decode(model: Any, test: list[Document]) -> dict[str, float]:
    """Time a model from tokenised sentences to aligned slots, then score it."""
    segments = [segment for document in test for segment in model.segmenter.split(document.text)]
    started = time.process_time()
    model.label(segments)
    rate = len(segments) / (time.process_time() - started)
    return {"sentences_per_second": round(rate, 1), **quality(test, model.predict(test))}


def quality(test: list[Document], predicted: list[Document]) -> dict[str, float]:
    """Return slot F1, and the length of the output, on which decoding time depends."""
    words = sum(1 + len(slot.value.split()) for document in predicted for slot in document.slots)
    f1 = score_documents(test, predicted)["slot/micro/f1"]
    return {"slot_f1": round(f1, 4), "output_words_per_document": round(words / len(test), 1)}


def run_fairseq(
    name: str, config: Seq2SeqConfig, updates: int, data: Path, folder: Path, test: list[Document]
) -> dict[str, float]:
    flags = [f"--{key}={value}" for key, value in (size_flags(config) | training_flags(config, updates)).items()]
    variables = {"BPE": config.subwords, "MERGES": str(config.merges), "BEAM": str(BEAM)}
    command = [HERE / "run.sh", name, data, folder, *flags, "--disable-validation"]
    subprocess.run(command, env=os.environ | variables, check=True, stdout=sys.stderr)
    return {
        "training_cpu_seconds": logged(folder / "train.log", r"done training in ([\d.]+) seconds"),
        "sentences_per_second": decoding_rate(folder),
        **quality(test, list(read_documents(folder / "predictions.jsonl"))),
    }


def size_flags(config: Seq2SeqConfig) -> dict[str, object]:
    flags: dict[str, object] = {"dropout": config.dropout}
    for side, layers in (("encoder", config.encoder_layers), ("decoder", config.decoder_layers)):
        flags |= {f"{side}-layers": layers, f"{side}-embed-dim": config.embedding_width}
        if config.architecture == "lstm":
            flags |= {f"{side}-hidden-size": config.width, "decoder-out-embed-dim": config.width}
        elif config.architecture == "conv":
            flags[f"{side}-layers"] = [(config.width, config.kernel_size)] * layers
            flags["decoder-out-embed-dim"] = config.embedding_width
        else:
            flags |= {f"{side}-embed-dim": config.width, f"{side}-ffn-embed-dim": config.feedforward_width}
            flags[f"{side}-attention-heads"] = config.heads
    return flags


def training_flags(config: Seq2SeqConfig, updates: int) -> dict[str, object]:
    flags: dict[str, object] = {"max-epoch": config.epochs, "save-interval": config.epochs, "seed": config.seed}
    flags |= {"batch-size": config.batch_size, "max-tokens": 100_000, "clip-norm": config.clip_norm}
    flags |= {"optimizer": "adam", "adam-betas": config.betas, "lr": config.learning_rate}
    if config.schedule == "linear":
        flags |= {"lr-scheduler": "polynomial_decay", "total-num-update": updates}
        flags["warmup-updates"] = round(config.warmup * updates)
    return flags


def compare_decoding(lstm_copy: Path, folder: Path, test: list[Document], beam: int) -> dict[str, Any]:
    """Time lstm-copy beside the fairseq LSTM in `folder`, at one beam size."""
    model = load_model(lstm_copy)
    model.config = model.config.model_copy(update={"beam_size": beam})
    if beam != BEAM:
        subprocess.run(
            [HERE / "generate.sh", folder], env=os.environ | {"BEAM": str(beam)}, check=True, stdout=sys.stderr
        )
    ours, theirs = decode(model, test), decoding_rate(folder)
    ratio = round(ours["sentences_per_second"] / theirs, 2)
    return {"beam": beam, "medslot": ours, "fairseq": {"sentences_per_second": theirs}, "decoding_speed_ratio": ratio}


def decoding_rate(folder: Path) -> float:
    return round(logged(folder / "generate.log", r"\(([\d.]+) sentences/s"), 1)


def logged(log: Path, pattern: str) -> float:
    return float(re.findall(pattern, log.read_text(encoding="utf-8"))[-1])


if __name__ == "__main__":
    try:
        typer.run(compare)
    except MedslotError as error:
        sys.exit(f"error: {error}")
