import json
import os
import signal
import subprocess
import sys

import httpx2
import pytest

import medslot
from medslot.web import server
from medslot.web.service import service_app
from tests.web.notes import TOKEN

NOTE = "Mrs Quillfeather takes warfarin 5 mg daily."


@pytest.fixture(scope="module")
def extractor():
    return medslot.load("rules")


@pytest.fixture
def client(started, extractor):
    return started(service_app(extractor, "127.0.0.1", None, 2000))


@pytest.mark.parametrize(
    ("command", "text", "key"),
    [("extract", NOTE, "medications"), ("reconcile", NOTE, "drugs"), ("sig", "2 tabs po bid", "steps")],
)
def test_an_answer_is_the_commands_own_line(client, cli, tmp_path, command, text, key):
    note = {"id": 7, "text": text}
    (tmp_path / "in.jsonl").write_text(json.dumps(note))
    line = cli(command, tmp_path / "in.jsonl", "--to", "jsonl", *["--model", "rules"] * (command != "sig")).out
    assert client.post(f"/{command}", json=note).json() == json.loads(line)
    assert json.loads(line)[key]


def test_a_batch_gets_each_notes_own_answer(client):
    notes = [{"id": "a", "text": NOTE, "date": "2024-03-01"}, {"text": "Seen today."}, {"id": 3, "text": "On senna."}]
    alone = [client.post("/extract", json=note).json() for note in notes]
    assert client.post("/extract/batch", json={"notes": notes}).json() == alone
    assert [len(answer.get("medications", [])) for answer in alone] == [1, 0, 1]


def test_a_batch_names_the_note_that_cannot_be_read(client):
    notes = [{"text": NOTE}, {"id": "n2", "text": "%PDF-1.7 Quillfeather"}]
    answer = client.post("/extract/batch", json={"notes": notes})
    assert (answer.status_code, "note n2" in answer.text, "Quillfeather" in answer.text) == (422, True, False)


def test_a_product_and_orders_are_used(client):
    answer = client.post("/sig", json={"text": "2 tabs bid", "drug": "metformin 500 mg tablets"}).json()
    assert answer["steps"][0]["daily_dose_high"] == 2000
    orders = [{"drug": "Coumadin", "dose": 2, "unit": "mg", "per_day": 1, "list": "after"}]
    answer = client.post("/reconcile", json={"text": NOTE, "date": "2024-03-01", "orders": orders}).json()
    assert (answer["date"], [found["kind"] for found in answer["discrepancies"]]) == ("2024-03-01", ["other_dose"])


@pytest.mark.parametrize(
    "body",
    [
        json.dumps({"note": NOTE}),
        json.dumps({"text": "", NOTE: 1}),
        json.dumps({"text": [NOTE]}),
        json.dumps({"text": "", "date": NOTE}),
        json.dumps({"text": "", "orders": [{"drug": "x", "list": NOTE, NOTE: 1}]}),
        json.dumps({"text": NOTE + "\ud800"}),
        json.dumps(NOTE),
        NOTE,
    ],
)
def test_a_bad_request_is_not_quoted(client, body):
    for path in ("/extract", "/reconcile"):
        answer = client.post(path, content=body, headers={"Content-Type": "application/json"})
        assert (answer.status_code, "Quillfeather" in answer.text) == (422, False)


def test_a_crash_is_not_quoted(started, capfd, caplog):
    def crash(document):
        raise KeyError(document.text)

    answer = started(service_app(crash, "127.0.0.1", None, 2000)).post("/extract", json={"text": NOTE})
    logged = capfd.readouterr().err + caplog.text
    assert (answer.status_code, "KeyError" in logged) == (500, True)
    assert "Quillfeather" not in answer.text + logged


def test_a_large_request_is_refused_whether_or_not_it_states_its_size(client):
    body = json.dumps({"text": NOTE * 50}).encode()
    for content in (body, iter([body[:1500], body[1500:]])):
        answer = client.post("/extract", content=content, headers={"Content-Type": "application/json"})
        assert (answer.status_code, "2,000 bytes" in answer.text) == (413, True)


def test_openapi_describes_it_and_no_page_loads_from_elsewhere(client):
    described = client.get("/openapi.json").json()
    assert set(described["paths"]) == {"/health", "/extract", "/extract/batch", "/sig", "/reconcile"}
    assert "daily_dose_low" in described["components"]["schemas"]["Step"]["properties"]
    assert [client.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]


def test_with_no_token_other_sites_are_refused(client):
    assert client.post("/sig", json={"text": "bid"}, headers={"Origin": "http://site.invalid"}).status_code == 403
    assert client.post("/sig", json={"text": "bid"}, headers={"Host": "site.invalid"}).status_code == 400


def test_a_token_guards_all_but_the_health_check(started, extractor):
    client = started(service_app(extractor, "127.0.0.1", TOKEN, 2000), Host="behind-a-proxy.invalid")
    assert client.get("/health").json() == {"status": "ok"}
    for path in ("/extract", "/sig", "/reconcile"):
        given = ({}, {"Authorization": f"Bearer {TOKEN}x"}, {"Authorization": f"Bearer {TOKEN}"})
        assert [client.post(path, json={"text": NOTE}, headers=h).status_code for h in given] == [401, 401, 200]


@pytest.mark.parametrize(("host", "token"), [("0.0.0.0", ""), ("::", " "), ("", ""), ("0.0.0.0", "short")])
def test_another_address_needs_a_real_token(cli, monkeypatch, host, token):
    monkeypatch.setenv("MEDSLOT_TOKEN", token)
    monkeypatch.setattr(server, "listen", lambda *_: pytest.fail("it went on to listen"))
    result = cli("serve", "--host", host)
    assert (result.code, "Set MEDSLOT_TOKEN" in result.err) == (1, True)


def test_a_port_in_use_is_named(cli):
    with server.listen(server.LOOPBACK, 0) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert (result.code, "Choose another --port" in result.err) == (1, True)


def test_the_command_serves_on_loopback_and_logs_no_note():
    command = [sys.executable, "-m", "medslot", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, **pipes, text=True, env=os.environ | {"MEDSLOT_TOKEN": ""}) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
                answer = client.post("/extract", json={"text": NOTE}, params={"text": NOTE})
                assert answer.json()["medications"][0]["name"]["text"] == "warfarin"
                assert client.get(f"/{NOTE}").status_code == 404
        finally:
            process.send_signal(signal.SIGINT)
        logged = process.communicate(timeout=60)[0]
    assert "Quillfeather" not in logged
    assert "Traceback" not in logged
