import signal
import subprocess
import sys
from dataclasses import replace

import httpx2
import pytest

from medslot.clinical.records import build_records
from medslot.document import Document, Medication, Step
from medslot.errors import OutputError
from medslot.formats.jsonl import read_documents, write_documents
from medslot.web.corrections import Attribute, corrected, mentions_of
from medslot.web.review import review_app
from medslot.web.session import Session
from tests.web.notes import TOKEN, predicted, session_of, span


@pytest.fixture
def out(tmp_path):
    return tmp_path / "reviewed.jsonl"


@pytest.fixture
def client(started, out):
    return started(review_app(session_of(out), TOKEN, {}), Authorization=f"Bearer {TOKEN}")


def put(client, note, **changes):
    body = {key: note[key] for key in ("revision", "mentions", "accepted")}
    return client.put(f"/api/notes/{note['index']}", json=body | changes)


def with_the_dose_moved(mentions):
    warfarin, senna = (mention.model_copy(deep=True) for mention in mentions)
    senna.attributes += [warfarin.attributes.pop()]
    return [warfarin.model_copy(update={"status": "held"}), senna]


def test_a_correction_keeps_entities_relations_and_steps_in_step(out):
    session = session_of(out)
    session.change(1, with_the_dose_moved(session.items[1].mentions), is_accepted=False)
    (saved,) = read_documents(out)
    assert (saved.id, saved.patient) == ("b", "42")
    links = [(saved.entities[link.head].text, saved.entities[link.tail].text) for link in saved.relations]
    assert links == [("senna", "5 mg"), ("senna", "daily")]
    assert [(m.status, [step.daily_dose_low for step in m.steps]) for m in saved.medications] == [
        ("held", []),
        ("active", [5]),
    ]
    assert build_records(saved) == saved


def test_a_removed_dose_is_not_read_back_from_the_text(out):
    senna = Medication(span("senna"), [span("5 mg")], frequency=[span("daily")])
    session = session_of(out, replace(predicted(), entities=[], relations=[], medications=[senna]))
    (mention,) = session.items[0].mentions
    session.change(0, [mention.model_copy(update={"attributes": mention.attributes[1:]})], is_accepted=True)
    for document in (*read_documents(out), Session(out).items[0].document):
        assert [(step.dose_high, step.per_day_high) for step in document.medications[0].steps] == [(None, 1)]


def test_a_change_that_is_undone_leaves_no_label(out):
    session = session_of(out)
    original = session.items[0].mentions
    session.change(0, [], is_accepted=False)
    assert [document.medications for document in read_documents(out)] == [[]]
    session.change(0, original, is_accepted=False)
    assert list(read_documents(out)) == []


def test_dates_quantities_and_a_heading_outlast_saving():
    text = "Senna 5 mg, 30 tablets, since 2024-03-01"
    senna = Medication(span("Senna", text), [span("5 mg", text)], steps=[Step(as_needed=True)])
    (mention,) = mentions_of(Document("n", text, medications=[senna]))
    mention.attributes += [
        Attribute(label="dose", start=12, end=22, role="quantity"),
        Attribute(label="start_date", start=30, end=40),
    ]
    document = corrected(Document("n", text), [mention])
    assert mentions_of(document) == [mention]
    (saved,) = document.medications
    assert (saved.start_date, saved.steps[0].dose_high, saved.steps[0].as_needed) == ("2024-03-01", 5, True)


def test_a_restart_keeps_the_work_and_the_estimate_even_with_another_model(out):
    session = session_of(out, *map(predicted, "abcd"))
    for index in range(3):
        mentions = session.items[index].mentions
        session.change(index, mentions[:1] if index else mentions, is_accepted=True)
    assert session.estimate().accuracy == pytest.approx(4 / 6)
    before = out.read_bytes()
    again = session_of(out, *(Document(key, predicted().text) for key in "ea"), is_random=False)
    assert [item.note.id for item in again.items] == list("abce")
    assert again.estimate() == session.estimate()
    again.change(3, [], is_accepted=True)
    assert out.read_bytes().startswith(before)
    assert again.estimate() == session.estimate()


def test_other_work_is_never_overwritten(out):
    first, second = session_of(out), session_of(out)
    first.change(0, [], is_accepted=True)
    with pytest.raises(OutputError, match="Something else has changed"):
        second.change(1, [], is_accepted=True)
    assert not second.items[1].is_accepted
    with pytest.raises(OutputError, match="another text"):
        session_of(out, predicted("a", predicted().text + " More."))
    write_documents(out, [predicted()])
    with pytest.raises(OutputError, match="no review wrote it"):
        Session(out)


def test_a_stale_tab_and_a_bad_span_change_nothing(client, out):
    note = client.get("/api/notes/0").json()
    assert put(client, note, mentions=[note["mentions"][0] | {"end": 999}]).status_code == 422
    assert put(client, note, mentions=note["mentions"] * 2).status_code == 422
    assert put(client, note, accepted=True).status_code == 200
    assert put(client, note, mentions=[]).status_code == 409
    assert [len(document.medications) for document in read_documents(out)] == [2]
    assert client.get("/api/notes/-1").status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer another"}, 401),
        ({"Origin": "http://site.invalid"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "site.invalid"}, 400),
    ],
)
def test_only_the_page_with_the_token_is_let_in(client, headers, status):
    answer = client.get("/api/notes/0", headers=headers)
    assert (answer.status_code, "warfarin" in answer.text) == (status, False)


def test_the_command_queues_first_what_differs_from_the_orders(tmp_path, out, cli):
    notes, orders = tmp_path / "notes.jsonl", tmp_path / "orders.csv"
    write_documents(notes, [replace(predicted(key), patient=None) for key in "ab"])
    orders.write_text("note_id,drug\na,warfarin\na,senna\nb,warfarin\nb,senna\nb,digoxin\n")
    command = [sys.executable, "-m", "medslot", "review", notes, "--out", out, "--orders", orders]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url, token = process.stdout.readline().strip().split("#")
            assert url.startswith("http://127.0.0.1:")
            with httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, trust_env=False) as client:
                note = client.get("/api/notes/0", timeout=60).json()
                assert (note["id"], note["differences"]) == ("b", ["digoxin is ordered, and not marked here as taken"])
                put(client, note, accepted=True)
        finally:
            process.send_signal(signal.SIGINT)
        assert "1 accepted, 0 changed" in process.communicate(timeout=60)[1]
    assert process.returncode == 0
    write_documents(notes, [predicted("b")])
    assert '"span/micro/f1": 1.0' in cli("evaluate", out, notes, "--json").out


@pytest.mark.parametrize(("name", "cause"), [("notes.jsonl", "overwrite the input"), ("out.csv", "ends in .jsonl")])
def test_a_bad_destination_is_refused(cli, tmp_path, name, cause):
    write_documents(tmp_path / "notes.jsonl", [predicted()])
    result = cli("review", tmp_path / "notes.jsonl", "--out", tmp_path / name)
    assert (result.code, cause in result.err) == (1, True)
