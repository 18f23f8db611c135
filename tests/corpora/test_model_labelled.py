import json

import pytest

from medslot.errors import FormatError
from medslot.formats.annotations import STEPS_UNKNOWN
from medslot.preprocessing.corpora.model_labelled import LABELS, read_mtsamples, read_other_labelled, text_hash

RUN = " ".join(f"word{number}" for number in range(20))
NOTES = {
    "first": "Iron 65 mg, #30,\nsince 2020.",
    "second": f"Iron. {RUN}",
    "third": "Iron again.",
    "copy": f"Iron, {RUN.upper()}",
    "loose": RUN.removeprefix("word0"),
    "loose-copy": f"Seen. {RUN}",
}
IRON = {"name": {"start": 0, "end": 4}, "status": "active", "when": "current", "action": None}
FULL = IRON | {
    "dose": [{"start": 5, "end": 10}, {"start": 12, "end": 15, "role": "quantity"}],
    "start_date": [{"start": 23, "end": 27}],
    "steps": [{"dose_low": 65, "dose_high": 65, "dose_unit": "mg"}],
    "drug": "iron",
}


@pytest.fixture
def folders(tmp_path):
    notes, labels = tmp_path / "archive" / "nested", tmp_path / "labels"
    notes.mkdir(parents=True)
    labels.mkdir()
    for key, text in (NOTES | {"unlisted": "Kept back for measuring."}).items():
        (notes / f"{key}.txt").write_bytes(text.encode())
    (labels / "mtsamples_hashes.txt").write_text("".join(f"{text_hash(text)} {key}\n" for key, text in NOTES.items()))
    splits = {
        "train": [{"id": "first", "medications": [FULL], "drugs": []}, {"id": "copy", "medications": [IRON]}],
        "dev": [{"id": "third", "medications": [IRON]}],
        "test": [{"id": "second", "medications": [IRON]}],
    }
    for split, records in splits.items():
        (labels / f"{split}.jsonl").write_text("\n".join(map(json.dumps, records)))
    return notes, labels


def test_unlisted_notes_and_those_that_repeat_held_out_text_stay_out(folders):
    notes, labels = folders
    splits = read_mtsamples(notes.parent, labels).splits
    found = {split: [note.id for note in documents] for split, documents in splits.items()}
    assert found == {"train": ["first"], "dev": ["third"], "test": ["second"], "unpaired_text": ["loose"]}


def test_labels_become_entities_links_and_records(folders):
    splits = read_mtsamples(*folders).splits
    [note] = splits["train"]
    spans = [(entity.text, entity.role) for entity in note.entities]
    assert spans == [("Iron", None), ("65 mg", "dose"), ("#30", "quantity"), ("2020", None)]
    assert [relation.label for relation in note.relations] == ["dose", "dose", "start_date"]
    [iron] = note.medications
    assert ([span.text for span in iron.dose], iron.when, iron.steps[0].dose_low) == (["65 mg"], "current", 65)
    assert (note.meta, splits["dev"][0].meta) == ({"drugs": [], "drug_of_mention": ["iron"]}, {STEPS_UNKNOWN: True})


def test_a_copy_may_differ_in_name_and_line_ends_but_not_in_words(folders):
    notes, labels = folders
    clean = read_mtsamples(notes, labels)
    (notes / "first.txt").unlink()
    (notes / "First copy.txt").write_bytes(NOTES["first"].replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_mtsamples(notes, labels) == clean
    (notes / "third.txt").write_text("Iron  again.")
    with pytest.raises(FormatError, match=r"1 of the notes .* missing or changed, such as 'third'"):
        read_mtsamples(notes, labels)


def test_each_labelled_note_is_listed_and_in_one_split():
    def ids(*names):
        return [
            json.loads(line)["id"] for name in names for line in (LABELS / f"{name}.jsonl").read_text().splitlines()
        ]

    for listing, labelled in (("mtsamples", ids("train", "dev", "test")), ("other", ids("other"))):
        assert len(set(labelled)) == len(labelled)
        assert set(labelled) <= set((LABELS / f"{listing}_hashes.txt").read_text().split())


def test_the_labels_fit_the_real_notes(prepare, shared):
    data = shared / "data"
    result = prepare("mtsamples", data / "mtsamples")
    other = read_other_labelled(data / "unlabelled/aci_bench", data / "unlabelled/primock57", data / "maccrobat")
    assert len(result.test) == 120
    assert any(note.id.endswith("-dialogue") for note in other)
    assert all(e.text == e.text.strip() != "" for note in result.train + result.dev + other for e in note.entities)


def test_exect_is_only_a_test_split_of_values(prepare):
    def prescription(number, **values):
        lines = [f"A{number}{n}\t{key} T{number} {value}\n" for n, (key, value) in enumerate(values.items())]
        return f"T{number}\tPrescription 900 909\telsewhere\n" + "".join(lines)

    annotations = (
        prescription(1, DrugName="Keppra", DrugDose="1.5", DoseUnit="g", Frequency="2")
        + prescription(2, DrugName="levetiracetam", DrugDose="1500", DoseUnit="mg", Frequency="2")
        + prescription(3, DrugName="midazolam", Frequency="As_Required")
        + "T4\tDiagnosis 0 4\tWell\n"
    )
    result = prepare("exect", {"a.txt": "Well.", "a.ann": annotations})
    assert not hasattr(result, "train")
    assert result.test[0].meta["prescriptions"] == [
        {"drug": "levetiracetam", "dose_mg": 1500, "per_day": 2},
        {"drug": "midazolam", "dose_mg": None, "per_day": None},
    ]


def test_renaming_keeps_what_is_said_of_each_drug(prepare):
    annotations = (
        "T1\tname 0 4\tIron\nT2\tAmount 5 9\t9 mg\nR1\thas Arg1:T1 Arg2:T2\nA1\tStatus T1 held\nA2\tWhen T1 plan\n"
    )
    [note] = prepare("brat", {"a.txt": "Iron 9 mg", "a.ann": annotations}, "--rename", "Amount=dose").train
    assert [(record.when, record.dose[0].text) for record in note.medications] == [("plan", "9 mg")]
