"""No message quotes a note. A marker word is planted in inputs that are broken in every place in turn."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from medslot.formats.jsonl import write_documents
from tests.model_suite import toy_documents

MARKER = "Tzarvoline"
TEXT = f"{MARKER} 5 mg"
SPAN = {"start": 0, "end": len(MARKER), "text": MARKER}
DOCUMENT = {
    "id": "1",
    "text": TEXT,
    "entities": [{"label": "name", **SPAN}],
    "relations": [{"label": "dose", "head": 0, "tail": 0}],
    "slots": [{"label": "name", "value": MARKER}],
    "medications": [{"name": SPAN, "status": "held", "steps": [{"dose_low": 5}]}],
}
ANNOTATIONS = (
    f"T1\tname 0 10\t{MARKER}\nT2\tdose 11 15\t5 mg\nR1\tdose Arg1:T1 Arg2:T2\nA1\tStatus T1 held\n"
    f"N1\tReference T1 RxNorm:1\t{MARKER}\n"
)
ORDERS = f"subject_id,hadm_id,drug,dose_val_rx,dose_unit_rx,route\n1,2,{MARKER},5,mg,PO\n"
ADE = {"tokens": [MARKER], "entities": [{"type": "Drug", "start": 0, "end": 1}], "relations": []}
EVENT = {"event_type": "Adverse_event", "Treatment": {"Drug": {"text": [[MARKER]], "start": [[0]]}}}
PHEE = {"id": "1", "context": TEXT, "annotations": [{"events": [EVENT]}]}
RUDREC = {"file_name": "1.tsv", "text": TEXT, "entities": [{"entity_type": "DI", "entity_text": MARKER, **SPAN}]}

INPUTS = {
    "documents": ({"train.jsonl": json.dumps(DOCUMENT)}, ["evaluate {file} {file}", "convert {file} --to csv {out}"]),
    "brat": (
        {"1.ann": ANNOTATIONS, "1.txt": TEXT},
        [
            "evaluate {folder} {folder} --json",
            "evaluate {folder} {folder} --scorer n2c2",
            "prepare brat {folder} {out}",
        ],
    ),
    "conll": (
        {"train.conll": f"{MARKER}\tB-name\nmg\tO\n"},
        ["evaluate {file} {file}", "prepare conll {folder} {out}"],
    ),
    "i2b2": (
        {"1.i2b2.entries": f'm="{MARKER}" 1:0 1:0||do="5 mg" 1:1 1:2\n', "1.txt": TEXT},
        ["evaluate {folder} {folder} --scorer i2b2 --notes {folder}", "convert {folder} --to jsonl {out}"],
    ),
    "ade": (
        {"ade_split_0_train.json": json.dumps([ADE]), "ade_split_0_test.json": "[]"},
        ["prepare ade {folder} {out}"],
    ),
    "phee": ({"train.json": json.dumps(PHEE), "dev.json": "", "test.json": ""}, ["prepare phee {folder} {out}"]),
    "rudrec": ({"rudrec_annotated.json": json.dumps(RUDREC)}, ["prepare rudrec {folder} {out}"]),
    "mimic": ({"prescriptions.csv": ORDERS}, ["prepare mimic {folder} {out}"]),
}
# Labels and ids are shown on purpose, so the marker is never put in their place.
SHOWN = re.compile(r'(?:"(?:id|label|type|entity_type)": "|(?m:^[TR]\d\t)|B-)$')


def broken(content):
    """Yield the content with the marker for each word, cut at each marker, and with lines or bytes of other kinds."""
    for word in re.finditer(r"\w+", content):
        before, after = content[: word.start()], content[word.end() :]
        if word[0] == MARKER:
            yield (before + MARKER).encode()
            yield f'{before}{MARKER}",\t"{after}'.encode()
        elif not SHOWN.search(before):
            is_json_number = word[0].isdigit() and content[0] in "[{" and not before.endswith('"')
            yield f"{before}{json.dumps(MARKER) if is_json_number else MARKER}{after}".encode()
    yield f"{TEXT}\n{content}".encode()
    yield f"{content}\n{MARKER} name 0 1\n{MARKER} name 0 1\n".encode()
    yield content.encode() + f"\n{MARKER} \xb5g".encode("latin-1")


@pytest.mark.parametrize("kind", INPUTS)
def test_a_broken_input_is_not_quoted(kind, cli, tmp_path):
    files, commands = INPUTS[kind]
    folder = tmp_path / "in"
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_text(content)
    file = folder / next(iter(files))
    places = {"{file}": [file], "{folder}": [folder], "{out}": ["--out", tmp_path / "out", "--force"]}
    commands = [[part for word in command.split() for part in places.get(word, [word])] for command in commands]
    assert cli(*commands[0]).code == 0
    errors = set()
    for content in broken(files[file.name]):
        file.write_bytes(content)
        for command in commands:
            result = cli(*command)
            assert MARKER.lower() not in (result.out + result.err).lower(), content
            errors.add(result.err if result.code else "")
    assert len(errors - {""}) > 1


@pytest.mark.parametrize("config", ["crf", "fast epochs=1 width=8 hidden=8", "lstm-bpe epochs=1 width=8 merges=20"])
def test_training_prints_no_word_of_its_data(config, tmp_path, capfd, caplog):
    from medslot.cli.app import main

    documents = [replace(document, text=f"{document.text} {MARKER}") for document in toy_documents(8)]
    for split in ("train", "dev"):
        write_documents(tmp_path / "data" / f"{split}.jsonl", documents)
    places = ["--data", str(tmp_path / "data"), "--out", str(tmp_path / "model")]
    with pytest.raises(SystemExit, match="0"):
        main(["train", *config.split(), "tokenizer=regex", *places])
    assert MARKER.lower() not in ("".join(capfd.readouterr()) + caplog.text).lower()


def test_a_librarys_error_in_loading_a_model_is_not_quoted(cli, tmp_path, monkeypatch):
    def load(*_):
        raise ValueError(f"duplicate token {MARKER}")

    monkeypatch.setattr("medslot.models.records.model.RecordsModel.load", load)
    (tmp_path / "n.txt").write_text("Well.")
    result = cli("extract", tmp_path / "n.txt")
    assert "ValueError" in result.err and MARKER not in result.err


def test_a_crash_shows_its_place_and_kind_but_not_its_message():
    program = "import sys, medslot.errors; sys.excepthook = medslot.errors.report_crash; int(sys.argv[1])"
    result = subprocess.run([sys.executable, "-c", program, MARKER], capture_output=True, text=True)
    assert result.returncode == 1
    assert "line 1" in result.stderr and "ValueError" in result.stderr and MARKER not in result.stderr
