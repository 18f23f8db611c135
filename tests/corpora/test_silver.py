from pathlib import Path

import pytest

import medslot
from medslot.document import Document, Entity, Slot
from medslot.experiments.folds import write_folds
from medslot.formats.jsonl import read_documents
from medslot.preprocessing.corpora.corpus import Corpus
from medslot.preprocessing.corpora.silver import fill_up

RELEASE = Path(__file__).parents[2] / "examples" / "i2b2"
DRUGS = ["aspirin", "metformin", "lisinopril", "warfarin", "atenolol"]
HELD_OUT = "Continue senna."
ROWS = "SUBJECT_ID,HADM_ID,DRUG_TYPE,DRUG,PROD_STRENGTH,DOSE_VAL_RX,DOSE_UNIT_RX,FORM_UNIT_DISP,ROUTE\n" + "".join(
    f"1,1,MAIN,Zorbatol,,{dose},mg,TAB,PO\n" for dose in range(1, 9)
)


@pytest.fixture
def silver(prepare, monkeypatch):
    """Prepare 20 notes whose own labels are wrong, so that any use of those shows."""

    def note(number):
        text = f"Sleeps well.\n\nAt visit {number} start {DRUGS[number % 5]} {number + 1} mg daily.\n\n{HELD_OUT}"
        return Document(f"note{number}", text, [Entity("name", 0, 6, "Sleeps")])

    def held_out(key):
        labels = [Entity("name", 22, 27, "senna"), Entity("start_date", 13, 21, "Continue")]
        return [Document(key, f"Sleeps well.\n{HELD_OUT}", labels)]

    def read(_):
        notes = list(map(note, range(20)))
        return Corpus({"train": notes[:15], "dev": held_out("d"), "test": held_out("t"), "unpaired_text": notes[15:]})

    monkeypatch.setattr("medslot.preprocessing.corpora.model_labelled.read_mtsamples", read)
    return lambda *options: prepare("mtsamples", RELEASE, "--silver", "rules", "--force", *options)


def notes_of(documents):
    return {document.id.partition("#")[0] for document in documents}


def test_train_has_the_rules_labels_and_dev_and_test_keep_their_own(silver):
    result = silver("--sentences", "0", "--unpaired", "0.2")
    assert len(result.train) == 16
    assert all([slot.label for slot in sentence.slots] == ["name", "dose", "frequency"] for sentence in result.train)
    assert [(d.text, d.slots) for d in result.dev + result.test] == [(HELD_OUT, [Slot("name", "senna")])] * 2
    assert all(d.text.startswith("At visit") and not d.entities and not d.slots for d in result.unpaired_text)
    splits = [notes_of(split) for split in (result.train, result.unpaired_text, result.unpaired_slots)]
    assert (list(map(len, splits)), len(set().union(*splits))) == ([16, 2, 2], 20)


def test_sentences_with_no_drug_are_background_text_unless_dev_or_test_has_them(silver):
    result = silver("--sentences", "0")
    assert [(d.text, d.entities, d.slots) for d in result.background_text] == [("Sleeps well.", [], [])]
    assert result.background_text[0].id.startswith("note")
    corpus = Corpus({"train": [], "dev": [Document("d", "Sleeps well.")], "test": [], "unpaired_text": []})
    corpus.splits |= {"unpaired_slots": [], "background_text": result.background_text}
    fill_up(corpus, 0, [])
    assert not corpus.splits["background_text"]


def test_train_is_filled_with_distinct_sentences_the_same_each_time(silver, tmp_path):
    (tmp_path / "mimic").mkdir()
    (tmp_path / "mimic" / "PRESCRIPTIONS.csv").write_text(ROWS)
    options = ["--sentences", "100", "--unpaired", "0", "--rows", tmp_path / "mimic"]
    result = silver(*options)
    assert len({sentence.text for sentence in result.train}) == len({sentence.id for sentence in result.train}) == 100
    assert sum("zorbatol" in sentence.text.lower() for sentence in result.train) == 20
    assert all(slot.value in sentence.text for sentence in result.train for slot in sentence.slots)
    assert all(s.entities[link.head].label == "name" for s in result.train for link in s.relations)
    assert len(result.unpaired_slots) == 8
    assert silver(*options).train == result.train


def test_python_takes_one_folder_of_rows_as_a_string(silver, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mimic").mkdir()
    Path("mimic/PRESCRIPTIONS.csv").write_text(ROWS)
    corpus = medslot.prepare("mtsamples", RELEASE, out="filled", silver="rules", sentences=40, rows="mimic")
    assert any("zorbatol" in sentence.text.lower() for sentence in corpus.splits["train"])


def test_filling_brings_back_no_label_that_thinning_took_away(silver):
    real = silver("--labelled", "0.1", "--sentences", "0").train
    filled = silver("--labelled", "0.1").train
    assert len(filled) > len(real) and notes_of(filled) == notes_of(real)
    assert {slot for sentence in filled for slot in sentence.slots} == {slot for s in real for slot in s.slots}


def test_i2b2_can_be_cut_down_to_its_medication_sentences(prepare):
    notes = prepare("i2b2", RELEASE, "--unpaired", "0.4")
    result = prepare("i2b2", RELEASE, "--unpaired", "0.4", "--medication-sentences", "--silver", "rules", "--force")
    assert all(sentence.slots[0].label == "name" for sentence in result.train + result.dev + result.test)
    names = [[e.text for d in split for e in d.entities if e.label == "name"] for split in (notes.test, result.test)]
    assert sorted(names[0]) == sorted(names[1])
    assert len(result.unpaired_text) > len(notes.unpaired_text)
    # The official scorer needs the lines of whole notes.
    assert "corpus" not in result.test[0].meta


def test_a_fold_has_no_background_text_from_the_notes_that_it_holds_out(tmp_path):
    medslot.prepare("i2b2", RELEASE, out=tmp_path / "data", medication_sentences=True)
    for fold in write_folds(tmp_path / "data", 3, tmp_path / "folds"):
        background, dev, test = (
            notes_of(read_documents(fold / f"{name}.jsonl")) for name in ("background_text", "dev", "test")
        )
        assert background and background.isdisjoint(dev | test)
