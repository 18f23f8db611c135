import json
import shutil
from pathlib import Path

import pytest

from medslot.document import Slot

RELEASE = Path(__file__).parents[2] / "examples" / "i2b2"
SENTENCES = "".join(f"drug{number} B-name\n\n" for number in range(20))


def ids(documents):
    return [document.id for document in documents]


def test_i2b2_is_split_as_in_the_paper(prepare):
    result = prepare("i2b2", RELEASE)
    assert (ids(result.test), result.dev[0].id, len(result.dev), len(result.train)) == (["201", "202"], "101", 2, 9)
    assert all(note.medications and note.meta == {"labels": "silver"} for note in result.train)
    assert sum(len(note.medications) for note in result.test) == 10
    assert result.test[0].meta == {"labels": "gold", "corpus": "i2b2"}


def test_i2b2_sets_notes_aside_as_text_or_slots_but_never_both(prepare):
    result = prepare("i2b2", RELEASE, "--unpaired", "0.4")
    slot_notes = {key.partition("#")[0] for key in ids(result.unpaired_slots)}
    assert (len(result.unpaired_text), len(slot_notes)) == (2, 2)
    assert len({*ids(result.train + result.dev + result.test + result.unpaired_text), *slot_notes}) == 13
    assert not any(document.text for document in result.unpaired_slots)
    assert not any(document.entities or document.medications for document in result.unpaired_text)


def test_i2b2_takes_another_systems_entries_but_not_for_gold_notes_or_their_copies(prepare, tmp_path):
    release = shutil.copytree(RELEASE, tmp_path / "release")
    notes = release / "train.test.released.8.17.09"
    shutil.copy(notes / "201", notes / "999")
    (tmp_path / "medex").mkdir()
    for key in ("201", "301", "999"):
        (tmp_path / "medex" / f"{key}.i2b2.entries").write_text('m="record" 1:0 1:0')
    result = prepare("i2b2", release, "--silver", tmp_path / "medex")
    assert [(note.id, note.entities[0].text) for note in result.train] == [("301", "RECORD")]
    assert result.test[0].entities[0].text == "diltiazem"
    assert "1 notes dropped: copies of an annotated note 9 notes dropped: no silver entries" in result.out


def test_no_entry_of_an_untidy_release_is_lost(prepare, shared):
    result = prepare("i2b2", shared / "scoring" / "i2b2_release")
    gold = [note for note in result.dev + result.test if note.meta["labels"] == "gold"]
    expected = json.loads((shared / "scoring" / "i2b2_release.json").read_text())["entries_by_note"]
    assert {note.id: len(note.medications) for note in gold} == expected
    assert "dropped" not in result.out


def test_corrections_in_brat_come_back_as_training_data(cli, prepare, tmp_path):
    (tmp_path / "n.txt").write_text("Start metformin 500 mg daily.")
    cli("extract", tmp_path / "n.txt", "--model", "rules", "--to", "brat", "--out", tmp_path / "brat")
    annotations = tmp_path / "brat" / "n.ann"
    annotations.write_text(annotations.read_text().replace("active", "possible"))
    (tmp_path / "brat" / "later.txt").write_text("Not looked at yet.")
    result = prepare("brat", tmp_path / "brat")
    [record] = result.train[0].medications
    assert (record.name.text, record.dose[0].text, record.status) == ("metformin", "500 mg", "possible")
    assert ids(result.unpaired_text) == ["later"]


def test_bad_offsets_in_a_users_corpus_stop_it_before_anything_is_written(prepare, tmp_path):
    result = prepare("brat", {"n.txt": "Give senna", "n.ann": "T1\tname 4 9\tsenna"})
    assert (result.code, (tmp_path / "data").exists()) == (1, False)
    assert "n.ann:1: span 4-9 does not match" in result.err


def test_conll_files_are_split_by_their_names_or_else_by_share(prepare, tmp_path):
    result = prepare("conll", {"eng.train": SENTENCES, "eng.testa": "a O", "eng.testb": "b O", "README.txt": "Hello"})
    assert (len(result.train), result.dev[0].text, result.test[0].text) == (20, "a", "b")
    (tmp_path / "all.conll").write_text(SENTENCES)
    assert "documents 16 2 2" in prepare("conll", tmp_path / "all.conll", "--force").out


def test_labelled_keeps_every_tenth_and_unpairs_the_rest(prepare):
    result = prepare("conll", {"train.conll": SENTENCES, "dev.conll": SENTENCES}, "--labelled", "0.1")
    assert [d.text for d in result.train] == [d.text for d in result.dev] == ["drug0", "drug10"]
    assert [d.text for d in result.unpaired_text[:2]] == ["drug1", "drug3"]
    assert [(d.text, d.slots) for d in result.unpaired_slots[:2]] == [("", [Slot("name", f"drug{n}")]) for n in (2, 4)]
    assert len(result.unpaired_text) == len(result.unpaired_slots) == 9


def test_dictionary_labels_raw_records(prepare, tmp_path):
    (tmp_path / "drug.txt").write_text("senna\n")
    result = prepare("dictionary", {"a.txt": "Took senna.", "b.txt": "Slept."}, "--words", tmp_path / "drug.txt")
    assert ([entity.text for entity in result.train[0].entities], ids(result.unpaired_text)) == (["senna"], ["b"])
    (tmp_path / "all.txt").write_text("Slept.\nTook senna.\n")
    assert ids(prepare("dictionary", tmp_path / "all.txt", "--words", tmp_path / "drug.txt", "--force").train) == [
        "all#2"
    ]


def test_only_force_replaces_a_data_folder_and_leaves_no_stale_file(prepare, tmp_path):
    files = {"all.conll": SENTENCES}
    prepare("conll", files, "--labelled", "0.5")
    (tmp_path / "data" / "mine.md").write_text("Keep this.")
    assert "--force" in prepare("conll", files).err
    prepare("conll", files, "--force")
    assert sorted(path.stem for path in (tmp_path / "data").iterdir()) == ["dev", "mine", "test", "train"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["phe"], "Did you mean 'phee'"),
        (["phee"], "Run 'medslot fetch phee'"),
        (["i2b2"], "i2b2 has no open download"),
        (["phee", "nowhere"], "nowhere: no such file or folder"),
        (["phee", RELEASE], "holds no train.json"),
        (["i2b2", RELEASE / "training.ground.truth"], "holds no train.test.released"),
        (
            ["phee", RELEASE, "--unpaired", "0.1"],
            "option of 'prepare i2b2' and 'prepare mtsamples --silver rules' alone",
        ),
        (["mtsamples", RELEASE, "--sentences", "9"], "option of 'prepare mtsamples --silver rules' alone"),
        (["mtsamples", RELEASE, "--silver", "crf"], "Write --silver rules"),
        (["mtsamples", RELEASE, "--silver", "rules", "--rows", "nowhere"], "nowhere: no such file or folder"),
        (["i2b2", RELEASE, "--unpaired", "1.5"], "Give a fraction"),
        (["i2b2", RELEASE, "--labelled", "0"], "Give a fraction"),
        (["i2b2", RELEASE, "--rename", "Drug"], "OLD=NEW"),
        (["i2b2", RELEASE, "--rename", "dos=amount"], "Did you mean 'dose'"),
    ],
)
def test_bad_arguments_get_a_remedy(cli, tmp_path, arguments, message):
    result = cli("prepare", *arguments, "--out", tmp_path / "data")
    assert (result.code, (tmp_path / "data").exists()) == (1, False)
    assert message in result.err
