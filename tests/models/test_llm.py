import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import medslot
from medslot.cli.app import main
from medslot.document import Document, Medication, Span
from medslot.errors import ConfigError, FormatError, ModelError
from medslot.models.data import TrainingData
from medslot.models.folder import load_model
from medslot.models.registry import create_model
from medslot.models.train import train_model
from tests.model_suite import VALUES, ModelSuite, toy_documents, write_toy_data

NOTE = "Mrs Quillfeather is to hold warfarin 5 mg daily."


def mention(name, dose=(), frequency=(), **fields):
    numbers = {
        label: [value if isinstance(value, dict) else {"text": value, "role": "dose"} for value in values]
        for label, values in (("dose", dose), ("frequency", frequency))
    }
    empty = {label: [] for label in ("route", "duration", "reason", "adverse_event")}
    return {"name": name, **numbers, **empty, "status": "active", "when": "plan", "action": None, **fields}


def completion(*mentions, finish="stop", **message):
    message = {"role": "assistant", "content": json.dumps({"medications": mentions}), **message}
    return 200, {"choices": [{"index": 0, "finish_reason": finish, "message": message}]}


def read_toy_words(passage):
    pattern = "({})(?: ({}))?(?: ({}))?".format(*map("|".join, VALUES.values()))
    return completion(*(mention(n, filter(None, [d]), filter(None, [f])) for n, d, f in re.findall(pattern, passage)))


class MockServer(ThreadingHTTPServer):
    """Answers each chat with `answer(passage)`: a status, a body and perhaps headers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.requests = read_toy_words, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def model(self, **settings):
        return create_model("llm", {"url": self.url, "name": "mock", "retries": 0, **settings})

    def read(self, text=NOTE, **settings):
        return self.model(**settings).predict([Document("n", text)])[0]

    def handle_error(self, *_):
        """A client that timed out has left."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers, request))
        status, body, *headers = self.server.answer(request["messages"][-1]["content"])
        self.send_response(status)
        for header in [("Content-Type", "application/json"), *headers]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with MockServer() as server:
        yield server


class TestLlm(ModelSuite):
    config = "llm"

    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def serving(cls):
        with MockServer() as cls.server:
            cls.overrides = {"url": cls.server.url, "name": "mock"}
            yield

    def test_loads_offline_and_predicts_the_same(self, trained):
        asked = len(self.server.requests)
        loaded = load_model(trained[1])
        assert len(self.server.requests) == asked
        assert loaded.predict(toy_documents(8)) == trained[0].predict(toy_documents(8))


def test_judgements_and_roles_reach_the_record(server, tmp_path):
    doses = [{"text": "5 mg", "role": "old"}, "7 mg"]
    server.answer = lambda _: completion(
        mention("warfarin", when="past", status="stopped"), mention("Warfarin", doses, ["daily"], action="increase")
    )
    train_model(server.model(), TrainingData(), tmp_path / "model")
    extractor = medslot.load(tmp_path / "model")
    first, second = extractor("Had warfarin in 2010. Raise warfarin from 5 mg to 7 mg daily.").medications
    assert (first.status, first.when, first.action, first.dose) == ("stopped", "past", None, [])
    assert (second.status, second.when, second.action) == ("active", "plan", "increase")
    assert [span.role for span in second.dose] == ["old", "dose"]
    assert [step.daily_dose_low for step in second.steps] == [7]


def test_invented_values_stay_in_slots(server):
    server.answer = lambda _: completion(mention("warfarin", ["50 mg"]), mention("heparin", ["5 mg"], ["daily"]))
    document = server.read()
    assert [entity.text for entity in document.entities] == ["warfarin"]
    assert [(m.name.text, m.dose, m.steps) for m in document.medications] == [("warfarin", [], [])]
    assert {"50 mg", "heparin"} < {slot.value for slot in document.slots}
    assert document.meta == {"unplaced": 2}


def test_scores_are_what_dev_showed(server, tmp_path):
    assert server.read().medications[0].status_score == 0.5
    held = Medication(Span(5, 13, "warfarin"), status="held", when="plan")
    dev = [Document(str(number), "Hold warfarin", medications=[held]) for number in range(8)]
    train_model(server.model(), TrainingData(dev=dev), tmp_path / "model")
    (found,) = load_model(tmp_path / "model").predict(dev[:1])[0].medications
    assert (found.name.score, found.status_score) == (0.9, 0.1)


def test_a_long_note_and_a_cut_off_reply_are_asked_in_parts(server):
    server.answer = lambda text: completion(finish="length") if len(text) > 150 else read_toy_words(text)
    document = server.read("Give senna 5 mg daily.\n" * 40, passage_characters=400)
    assert [(m.name.start, m.dose[0].start) for m in document.medications] == [
        (start + 5, start + 11) for start in range(0, 40 * 23, 23)
    ]
    assert max(len(request["messages"][-1]["content"]) for _, request in server.requests) <= 400


@pytest.mark.parametrize(
    ("answer", "kind", "cause"),
    [
        (completion(finish="length"), FormatError, "cut off"),
        (completion(finish="content_filter"), FormatError, "content filter"),
        (completion(content=None, refusal=NOTE), FormatError, "refused"),
        (completion(content=NOTE), FormatError, "not the JSON"),
        (completion(mention("warfarin", status=NOTE)), FormatError, "not the JSON"),
        ((200, {"text": NOTE}), FormatError, "not the JSON"),
        ((400, {"error": {"message": NOTE}}), ModelError, "status 400"),
        ((401, {}), ModelError, "MEDSLOT_LLM_KEY"),
    ],
)
def test_a_bad_reply_is_an_error_that_quotes_nothing(server, answer, kind, cause):
    server.answer = lambda _: answer
    with pytest.raises(kind, match=cause) as caught:
        server.read()
    assert "Quillfeather" not in str(caught.value)
    assert caught.value.__suppress_context__ or caught.value.__context__ is None


def test_a_busy_server_is_asked_again_and_a_slow_one_times_out(server):
    answers = iter([(429, {}, ("retry-after-ms", "1")), (503, {}, ("retry-after-ms", "1")), read_toy_words(NOTE)])
    server.answer = lambda _: next(answers)
    assert server.read(retries=2).medications[0].name.text == "warfarin"
    server.answer = lambda _: time.sleep(1)
    with pytest.raises(ModelError, match="no reply in time"):
        server.read(timeout=0.1)


def test_notes_go_to_the_named_server_alone(server, monkeypatch):
    with MockServer() as other:
        for variable in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(variable, other.url)
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("NO_PROXY", "")
        assert server.read().medications
        with pytest.raises(ConfigError, match="no default server"):
            server.read(url=None)
        server.answer = lambda _: (307, {}, ("Location", f"{other.url}/chat/completions"))
        with pytest.raises(ModelError, match="status 307"):
            server.read()
        assert other.requests == []


def test_the_key_is_sent_but_never_stored(server, monkeypatch, tmp_path):
    for variable in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(variable, "for-another-server")
    server.read()
    assert "for-another-server" not in str(server.requests[0][0])
    monkeypatch.setenv("MEDSLOT_LLM_KEY", "made-up-key")
    train_model(server.model(), TrainingData(dev=toy_documents(1)), tmp_path)
    assert [headers["Authorization"] for headers, _ in server.requests] == ["Bearer none", "Bearer made-up-key"]
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"made-up-key" in path.read_bytes()]
    with pytest.raises(ConfigError, match="MEDSLOT_LLM_KEY"):
        server.model(url=server.url.replace("//", "//me:made-up-key@"))


def test_it_is_a_row_of_a_benchmark(server, tmp_path):
    data, out = write_toy_data(tmp_path / "data"), tmp_path / "out"
    with pytest.raises(SystemExit) as ended:
        main(["benchmark", "llm", "dictionary", "--data", str(data), "--out", str(out), f"url={server.url}", "name=m"])
    assert ended.value.code == 0
    assert re.search(r"\| llm .*1\.000", (out / "results.md").read_text("utf-8"))
