import multiprocessing

import pytest

from medslot.document import Document
from medslot.errors import ModelError
from medslot.pipeline import extractor
from medslot.pipeline.workers import Pool
from tests.pipeline.fragile_job import FragileJob


def test_two_workers_give_the_output_of_one(extract, write_notes, monkeypatch):
    monkeypatch.setattr(extractor, "BATCH_NOTES", 3)
    command = write_notes(50), "--to", "jsonl"
    assert extract(*command, "--workers", 2).out == extract(*command).out != ""
    assert not multiprocessing.active_children()


def test_a_workers_loading_error_reaches_the_user(extract, write_notes):
    result = extract(write_notes(1), "--workers", 2, "--model", "absent")
    assert (result.code, "No model 'absent'" in result.err) == (1, True)


def test_dead_workers_are_replaced_and_only_a_deadly_note_fails(tmp_path):
    batches = [[Document("a"), Document("unlucky")], [Document("b"), Document("deadly")], [Document("c")]]
    with Pool(FragileJob(tmp_path / "died"), 1) as pool:
        outcomes = list(pool.map(batches))
    assert [done.records for done in outcomes] == [[b"a 1", b"unlucky 1"], [b"b 1"], [b"c 1"]]
    assert [failure.id for done in outcomes for failure in done.failures] == ["deadly"]


def test_a_model_that_stops_working_ends_the_run_with_its_message(tmp_path):
    with Pool(FragileJob(tmp_path / "died"), 1) as pool, pytest.raises(ModelError, match="server is down"):
        list(pool.map([[Document("unserved")]]))
