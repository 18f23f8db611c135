import itertools
import subprocess
import sys

import pytest

import medslot
from medslot.errors import FormatError
from medslot.formats.limits import MAX_NOTE_CHARACTERS

NOTE = "Start furosemide 40 mg by mouth daily."


@pytest.fixture(scope="module")
def rules():
    return medslot.load("rules")


def test_importing_and_help_load_nothing_heavy():
    heavy = {"torch", "spacy", "pandas", "pyarrow", "numpy"}
    script = f"import sys, medslot.cli.app; print({heavy} & set(sys.modules)); medslot.extract({NOTE!r})"
    script += "; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["set()", "False"]


def test_extract_gives_a_document():
    (medication,) = medslot.extract(NOTE).medications
    assert (medication.name.text, medication.status, medication.steps[0].dose_low) == ("furosemide", "active", 40)
    assert medslot.extract("").medications == []


def test_pipe_is_lazy_and_keeps_order_and_ids(rules):
    documents = itertools.islice(rules.pipe(itertools.chain([("007", NOTE), None], itertools.repeat(NOTE))), 3)
    assert [(document.id, len(document.medications)) for document in documents] == [("007", 1), ("1", 0), ("2", 1)]


def test_wrong_input_is_refused(rules):
    with pytest.raises(TypeError, match="many texts"):
        rules.pipe(NOTE)
    with pytest.raises(TypeError, match="bytes"):
        rules(NOTE.encode())
    with pytest.raises(FormatError, match="limit"):
        rules("a" * (MAX_NOTE_CHARACTERS + 1))


def test_a_dataframe_in_and_out(rules):
    import pandas as pd

    notes = pd.DataFrame({"note_id": ["007", "008", "009"], "Text": [NOTE, None, "Allergies: penicillin"]})
    rows = rules.dataframe(notes)
    assert rows[["id", "name", "status"]].to_numpy().tolist() == [
        ["007", "furosemide", "active"],
        ["009", "penicillin", "allergy"],
    ]
    assert (rows.dose_low[0], rows.dose.isna().tolist()) == (40, [False, True])
    assert rules.pipe(notes).equals(rows)
    assert rules.dataframe(notes[:0]).dtypes.equals(rows.dtypes)
    assert rules.dataframe(notes.set_index("note_id")).equals(rows)
    assert [len(document.medications) for document in rules.pipe(notes.Text)] == [1, 0, 1]
    assert medslot.extract(notes).columns.equals(rows.columns)
    assert medslot.extract(notes.set_axis(["a", "b"], axis=1), "rules", text_column="b", id_column="a").equals(rows)
    with pytest.raises(FormatError, match="text_column to one of: note_id, words"):
        rules.dataframe(notes.rename(columns={"Text": "words"}))


def test_the_spacy_component():
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "TIME", "pattern": "daily"}])
    nlp.add_pipe("medslot", config={"model": "rules"})
    doc, empty = nlp.pipe([NOTE, ""])
    assert [span.label_ for span in doc.ents] == ["name", "dose", "route", "TIME"]
    assert [span.text for span in doc.spans["medslot"]] == ["furosemide", "40 mg", "by mouth", "daily"]
    assert doc._.medications[0].steps[0].dose_low == 40
    assert Doc(nlp.vocab).from_bytes(doc.to_bytes())._.medications == nlp(NOTE)._.medications
    assert empty._.medications == []
