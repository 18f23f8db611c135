"""Inputs that are broken, oversized or changing end in a message, which never quotes a note."""

import gzip
import io
import json
import os
import resource
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

import medslot
from medslot.errors import FormatError, ModelError
from medslot.pipeline import extractor, job

MARKER = "Zebrafish"


def workbook(*rows, change=None):
    book, saved, changed = Workbook(), io.BytesIO(), io.BytesIO()
    book.active.title = MARKER
    for row in rows:
        book.active.append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            before, found, after = old.read(name).partition(change[0] if change else b"\0")
            with new.open(name, "w") as part:
                part.writelines([before, *(change[1] if found else ()), after])
    return changed.getvalue()


def parquet(columns, **options):
    pq.write_table(pa.table(columns), out := io.BytesIO(), **options)
    return out.getvalue()


BROKEN = {
    "no-header.csv": f"n1,{MARKER},on digoxin\nn2,b,c\n",
    "author.csv": f"n1,Patient,{MARKER}\nn2,Nurse,b\n",
    "one-word.csv": MARKER,
    "title.tsv": f"Notes on {MARKER}\nkey\t{MARKER} ward\n",
    "mixed-header.csv": f"id,Ann {MARKER}\n",
    "quote.csv": f'id,text\n{MARKER},"{MARKER}\n',
    "wide.csv": f"id,text\n{MARKER},{MARKER},{MARKER}\n",
    "break.csv": f"id,text\n1,a\n{MARKER}, b\n{MARKER}\n",
    "repeats.csv": f"id,text\nAnn {MARKER},a\nAnn {MARKER},b\n",
    "lines.csv": f"id,line,text\n1,1,{MARKER}\n1,1,b\n,1,{MARKER}\n",
    "date.csv": f"id,date,text\n1,{MARKER},a\n2,1/2/2024 {MARKER},b\n",
    "dump.txt": f"n1|p1|{MARKER}\nn2|p2|b\n",
    "bytes.csv": f"id,text\n1,{MARKER}".encode() + b"\x81\n",
    "cut.csv.gz": gzip.compress(f"id,text\n1,{MARKER}\n".encode(), mtime=0)[:-6],
    "keys.jsonl": json.dumps({MARKER: "a", f"on {MARKER}": 1}),
    "cut.jsonl": f'{{"id": "1", "text": "{MARKER}',
    "list.jsonl": json.dumps({"id": f"Ann {MARKER}", "text": [MARKER]}),
    "cut.json": f'[\n{{"text": "{MARKER}',
    "fhir.ndjson": json.dumps(
        {
            "resourceType": "DocumentReference",
            "content": [{"attachment": {"contentType": f"a/{MARKER}", "data": MARKER}}],
        }
    ),
    "charset.ndjson": json.dumps(
        {
            "resourceType": "DiagnosticReport",
            "presentedForm": [{"contentType": f"text/plain;charset={MARKER}", "data": ""}],
        }
    ),
    "no-header.xlsx": workbook(["n1", MARKER]),
    "number.xlsx": workbook(["id", "text"], [77, "a"], change=(b">77<", [f">{MARKER}<".encode()])),
    "no-header.parquet": parquet({MARKER: ["a"], f"on {MARKER}": ["b"]}),
    "bytes.parquet": parquet({"text": pa.array([MARKER.encode() + b"\xff"]).view(pa.string())}),
    "note.rtf": rf"{{\rtf1 {MARKER}\u9999999 }}",
    "note.html": "<div>" * 5000 + MARKER,
}


@pytest.mark.parametrize("name", BROKEN)
def test_no_message_quotes_a_cell(cli, tmp_path, name, recwarn):
    content = BROKEN[name]
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    extracted = cli("extract", tmp_path / name, "--model", "rules", "--to", "brat", "--out", tmp_path / "out")
    converted = cli("convert", tmp_path / name, "--to", "csv")
    assert extracted.code or "duplicate" in extracted.err
    assert MARKER.lower() not in (extracted.err + converted.err + str([w.message for w in recwarn])).lower()


def test_nor_does_one_about_a_frame():
    with pytest.raises(FormatError, match="position") as error:
        medslot.extract(pa.table({"n1": ["n2"], MARKER: ["b"]}), "rules")
    assert MARKER not in str(error.value)


def test_nor_does_one_about_a_text_with_a_context():
    with pytest.raises(TypeError, match="note 0 is a dict"):
        list(medslot.load("rules").pipe([(MARKER, {"ward": 3})]))


def test_a_model_that_cannot_run_stops_the_run_at_once(monkeypatch):
    def unreachable(documents):
        raise ModelError("down")

    rules = medslot.load("rules")
    monkeypatch.setattr(rules.model, "predict", unreachable)
    with pytest.raises(ModelError):
        rules.dataframe(pa.table({"text": ["a", "b"]}), errors="column")


def test_deep_meta_fails_its_note_alike_with_any_workers(extract, cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "a", "meta": ' + '{"a": ' * 700 + "1" + "}" * 701 + '\n{"text": "b"}')
    one, two = (extract(tmp_path / "a.jsonl", "--to", "jsonl", "--workers", workers) for workers in (1, 2))
    assert (one.code, one.out, "nested" in one.err) == (two.code, two.out, True) == (3, one.out, "nested" in two.err)
    assert "nested" in cli("convert", tmp_path / "a.jsonl").err


def cut(path):
    os.truncate(path, path.read_bytes().rindex(b"\n", 0, -1) + 1)


def rewrite(path):
    path.write_bytes(path.read_bytes().replace(b"1 mg", b"9 mg"))
    os.utime(path, (1, 1))


@pytest.fixture
def meanwhile(monkeypatch):
    """Do something after the first batch."""

    def arrange(action):
        waiting = [action]

        def process(processor, notes, real=job.Processor.__call__):
            while waiting:
                waiting.pop()()
            return real(processor, notes)

        monkeypatch.setattr(extractor, "BATCH_NOTES", 1)
        monkeypatch.setattr(job.Processor, "__call__", process)

    return arrange


@pytest.mark.parametrize("change", [cut, rewrite, os.remove])
@pytest.mark.parametrize("is_folder", [False, True])
def test_an_input_that_changes_fails_the_run(extract, meanwhile, tmp_path, change, is_folder):
    (tmp_path / "in").mkdir()
    for name in "a.csv", "b.csv":
        (tmp_path / "in" / name).write_text(f"id,text\n{name}1,digoxin 1 mg\n{name}2,codeine\n{name}3,none\n")
    meanwhile(lambda: change(tmp_path / "in/b.csv"))
    result = extract(tmp_path / ("in" if is_folder else "in/b.csv"), "--out", tmp_path / "out.csv")
    assert (result.code, "changed during the run" in result.err, (tmp_path / "out.csv").exists()) == (1, True, False)


def test_a_file_that_arrives_meanwhile_does_not(extract, meanwhile, tmp_path):
    (tmp_path / "b.txt").write_text("digoxin")
    meanwhile((tmp_path / "a.txt").touch)
    assert extract(tmp_path).code == 0


MEGABYTE = b"a" * (1 << 20)
OVERSIZED = {
    "cell.xlsx": lambda: workbook(["id", "text"], [1, "here"], change=(b"here", [MEGABYTE] * 300)),
    "rows.xlsx": lambda: workbook(["id", "text"], [1, "a"], change=(b'row r="2"', [b'row r="999999999"'])),
    "blank.csv.gz": lambda: gzip.compress(b"id,text\n") + gzip.compress(b"\n" * (1 << 20)) * 2000,
    "line.jsonl.gz": lambda: gzip.compress(MEGABYTE) * 2000,
    "quote.csv.gz": lambda: gzip.compress(b'id,text\n1,"') + gzip.compress(b"a\n" * (1 << 19)) * 2000,
    "cell.parquet": lambda: parquet({"text": ["a" * (70 << 20)]}, compression="zstd", use_dictionary=False),
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_small_file_that_unpacks_without_end_is_refused_under_a_cap(tmp_path, name):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    (tmp_path / name).write_bytes(OVERSIZED[name]())
    command = [sys.executable, "-m", "medslot", "convert", tmp_path / name, "--text-column", "text"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert (result.returncode, "the limit of" in result.stderr, "Traceback" in result.stderr) == (1, True, False)
