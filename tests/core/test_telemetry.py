import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from medslot import telemetry

ROOT = Path(__file__).parents[2]


def run_in_empty_home(home, *arguments):
    """Run Python with no variables but these. One such as CI would by itself turn a library's reports off."""
    home.mkdir()
    variables = {"HOME": str(home), "PYTHONPATH": str(ROOT)}
    variables |= {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "SYSTEMROOT") if name in os.environ}
    subprocess.run([sys.executable, *map(str, arguments)], env=variables, check=True, capture_output=True)
    return list(home.iterdir())


@pytest.mark.parametrize("workers", [1, 2])
def test_extract_leaves_nothing_in_the_home_folder(tmp_path, workers):
    out = tmp_path / "out.jsonl"
    command = ("-m", "medslot", "extract", ROOT / "examples" / "notes", "--out", out, "--workers", workers)
    assert run_in_empty_home(tmp_path / "home", *command) == []
    assert '"medications"' in out.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "program",
    [
        "import medslot; assert medslot.extract('Take aspirin 81 mg daily.').medications",
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('medslot'); nlp('Take aspirin 81 mg daily.')",
    ],
    ids=["api", "spacy"],
)
def test_a_program_leaves_nothing_in_the_home_folder(tmp_path, program):
    assert run_in_empty_home(tmp_path / "home", "-c", program) == []


def test_libraries_that_were_imported_first_are_turned_off_late(monkeypatch, caplog):
    calls, hub = [], SimpleNamespace(HF_HUB_DISABLE_TELEMETRY=False)
    monkeypatch.setitem(sys.modules, "onnxruntime", SimpleNamespace(disable_telemetry_events=lambda: calls.append(1)))
    monkeypatch.setitem(sys.modules, "huggingface_hub.constants", hub)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    telemetry.turn_off()
    telemetry.turn_off()
    assert calls == [1] and hub.HF_HUB_DISABLE_TELEMETRY
    assert caplog.text.count("import medslot first") == 1


def test_the_switch_that_windows_needs_is_set_before_any_session(tmp_path):
    program = (
        "import medslot, onnxruntime; calls = []; onnxruntime.disable_telemetry_events = lambda: calls.append(1); "
        "import medslot.models.fast.runtime; assert calls"
    )
    assert run_in_empty_home(tmp_path / "home", "-c", program) == []
