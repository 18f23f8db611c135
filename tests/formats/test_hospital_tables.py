import gzip
import io
import json
import random
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

from medslot.errors import FormatError
from medslot.formats.columns import Column
from medslot.formats.reading import Failure, ReadOptions
from medslot.formats.table_rows import read_table
from tests.formats.reading import as_csv, documents, read

TWO = [("11", "Takes digoxin, daily"), ("12", "Stop codeine")]


def particulars(*paths, **options):
    return [(note.id, note.patient, note.date, note.text) for note in documents(*paths, **options)]


@pytest.mark.parametrize(
    "header",
    [
        "ROW_ID,SUBJECT_ID,HADM_ID,CHARTDATE,CATEGORY,TEXT",
        "note_id,subject_id,hadm_id,charttime,note_type,text",
        "note_id,person_id,visit_occurrence_id,note_date,note_title,note_text",
        "NOTE_ID,PAT_ID,PAT_ENC_CSN_ID,CONTACT_DATE,NOTE_TYPE_TEXT,NOTE_TXT",
        "EVENT_ID,PERSON_ID,ENCNTR_ID,EVENT_END_DT_TM,EVENT_TITLE_TEXT,BLOB_CONTENTS",
        "DocumentID,MRN,VisitID,Date of Service,Status Text,Report",
        "ClinicalNoteKey,PatientDurableKey,EncounterKey,ServiceInstant,Type,Text",
        "TIUDocumentSID,PatientSID,VisitSID,ReferenceDateTime,Title,ReportText",
        "n.note_id,p.patient_id,e.enc_id,n.note_date,n.kind,n.body",
    ],
)
def test_each_systems_columns_are_found(saved, header):
    path = saved("a.csv", f"{header}\n5,007,9,2024-03-25 08:00:00,Progress note,Takes digoxin\n")
    assert particulars(path) == [("5", "007", "2024-03-25", "Takes digoxin")]


@pytest.mark.parametrize(
    "header", ["id,note_type_text,words", "id,note,words", "id,text,note_txt", "id,note,report", "id,text,text_2"]
)
def test_a_label_is_not_taken_for_the_note(saved, header):
    with pytest.raises(FormatError, match="--text-column to one of: id, "):
        read(saved("a.csv", f"{header}\n1,Progress note,She takes digoxin each morning\n"))


def test_named_and_kept_columns(saved):
    path = saved("a.csv", 'id,who,seen,ward,text\n1,="007",25.3.2024,3,a\n2,8.0,,,b\n3,1.23457E+11,,NA,c\n4,NULL,,,d\n')
    notes = documents(path, patient="Who", date="seen", keep=["ward"])
    assert [(note.patient, note.date, note.meta["ward"]) for note in notes] == [
        ("007", "2024-03-25", "3"),
        ("8", None, None),
        (None, None, "NA"),
        (None, None, None),
    ]
    with pytest.raises(FormatError, match=r"no single column 'unit'\. Set --keep to one of: id, who"):
        documents(path, keep=["unit"])


def test_columns_by_position_lose_no_row(saved):
    rows = as_csv(TWO)
    assert read(saved("a.csv", rows), text="2", key="1") == TWO
    assert read(saved("a.csv", "id,words\n" + rows), text="2") == TWO


@pytest.mark.parametrize(
    "dump",
    [
        "NOTE_ID|PAT_ID|NOTE_TEXT\n11|p1|Takes digoxin, daily\n12|p2|Stop codeine\n",
        "Export of 25 March\n\nnote_id\tnote_text\n11\tTakes digoxin, daily\n12\tStop codeine",
        "NOTE_ID|NOTE_TEXT\r\n---|-----\r\n11|Takes digoxin, daily\r\n12|Stop codeine\r\n\r\n(2 rows affected)",
        " id | text\n----+------\n 11 | Takes digoxin, daily\n 12 | Stop codeine\n(2 rows)\n",
        *(f"NOTE_ID{mark}TEXT\n11{mark}Takes digoxin, daily\n12{mark}Stop codeine" for mark in "^~\x01"),
        *(
            f"id|text\n11|Takes digoxin, daily\n12|Stop codeine\n{footer}"
            for footer in (
                *("(2 row(s) affected)", "2 rows in set (0.00 sec)", "  2 record(s) selected.", "\\.", "\x1a"),
                *("2 rows selected.\n\nElapsed: 00:00:00.01\nSQL> spool off", "Total rows: 2", "TRL|2"),
            )
        ),
        "id\tName (Last, First)\tnote\n11\tC\tTakes digoxin, daily\n12\tC\tStop codeine\n",
        "|id|text|\n|--|--|\n|11|Takes digoxin, daily|\n|12|Stop codeine|\n",
        "id\tName (Last, First)\tnote\n11\tA, B\tTakes digoxin, daily\n12\tC\tStop codeine\n",
    ],
)
def test_a_dump_named_like_a_note_is_a_table(saved, tmp_path, dump):
    assert read(saved("a.txt", dump)) == read(tmp_path) == TWO


@pytest.mark.parametrize(
    "dump",
    [
        "NOTE_ID|PAT_ID|WORDS\n11|p1|a\n",
        "n1|p1|Takes digoxin\nn2|p2|Stop codeine\n",
        "1|p1|a\n2|p2|b",
        "Accession\tName\tImpression\nA20031\tAnn Lee\ta\nA20032\tBo Ng\tb",
        "ENC|PAT|CLOB\n1001|P-1|a\n1002|P-2|b",
    ],
)
def test_a_dump_with_no_clear_text_is_not_one_note(saved, dump):
    with pytest.raises(FormatError, match="--text-column"):
        read(saved("a.txt", dump))


@pytest.mark.parametrize(
    "note",
    [
        "Medication\tDose\tNotes\ndigoxin\t125 mcg\twith food",
        "ID|Drug|Notes\n1|digoxin|daily",
        "Seen today.\nID,Notes\n1,digoxin",
        "Note ID: 5, MRN: 7\nTakes digoxin",
        "Call, text, patient\nTakes digoxin",
        "ID, Cardiology, Notes\nTakes digoxin",
        "Time\tGiven\n0800\tdigoxin\n2000\tcodeine",
        "B12\t1000\tmcg\nD3\t2000\tunits",
        "Insert into vagina (at night) 1 tablet",
        "<table><tr><td>Note ID</td><td>5</td></tr><tr><td>Text</td><td>digoxin</td></tr></table>",
        "Patient called, text\nTakes digoxin",
        "1\tdigoxin\t125 mcg\n2\tcodeine\t30 mg",
    ],
)
def test_a_table_inside_a_note_stays_there(saved, note):
    assert read(saved("n.txt", note)) == [("n", note)]
    for separator in ",\t|":
        assert read(saved("a.csv", as_csv([("id", "note"), ("1", note)], separator))) == [("1", note)]
        with pytest.raises(FormatError, match="--text-column"):
            read(saved("a.csv", as_csv([("key", "words"), ("1", "a\n" + note)], separator)))


def test_quotes_as_spark_and_bcp_write_them(saved):
    spark = 'id,text\n1,"Says \\"no\\", then\nstops"\n2,"5\'2\\""\n3,"a\\\\b, c"\n'
    assert read(saved("a.csv", spark)) == [("1", 'Says "no", then\nstops'), ("2", "5'2\""), ("3", "a\\b, c")]
    assert read(saved("a.csv", 'id,text\n1,"a\\.br\\"\n2,"b"\n')) == [("1", "a\\.br\\"), ("2", "b")]
    assert read(saved("a.tsv", 'id\ttext\n1\t"Fine", she says\n2\t5" cut\n')) == [
        ("1", '"Fine", she says'),
        ("2", '5" cut'),
    ]


@pytest.mark.parametrize(
    ("header", "broken", "fine"),
    [
        *(
            ("id,text", f"n1,Allergies:\n{rest}", "n2,fine")
            for rest in ("codeine, latex", "codeine,latex", "B12, iron")
        ),
        *(
            ("id,text", f"n1,Allergies:\n{rest}", "n2,fine")
            for rest in ("codeine", "a, b, c", "\nx\ncodeine 30 mg,daily")
        ),
        ("id,text", "n1,Allergies:\nASA, latex", "n2,fine"),
        ("id|mrn|text", "n1|7|Allergies:\ncodeine", "n2|8|fine"),
        ("id\ttext", "n1\tMedications:\ndigoxin\t125 mcg", "n2\tfine"),
        ("id,text,author", "n1,Allergies:\ncodeine,Ng", "n2,fine,Ng"),
        ("id,ward,text", "n1,w1,Medications:\nASA,81 mg,daily", "n2,w1,fine"),
        ("id | text", "n1 | Allergies:+\n   | codeine", "n2 | fine"),
        ("text,id", "Allergies:\ncodeine,n1", "fine,n2"),
    ],
)
def test_an_unquoted_line_break_fails_its_note_by_line(saved, header, broken, fine):
    failure, after = read(saved("a.csv", f"{header}\n{broken}\n{fine}\n"))
    assert (failure.id.endswith("a.csv:2"), "line break" in failure.cause, after) == (True, True, ("n2", "fine"))


def test_odd_ids_are_not_taken_for_pieces_of_a_note(saved):
    rows = [(key, "fine") for key in ("007", "NA", "1e5", "null", "3fa9c1", "abcdef", "../x", "first", "second one")]
    assert read(saved("a.csv", as_csv([("id", "text"), *rows]))) == rows


def test_the_rows_of_a_note_may_lie_anywhere(saved, tmp_path):
    rows = [(f"n{note}", "p", line, f"line {line}") for note in range(3) for line in range(1, 12)]
    rows += rows[:2]
    random.Random(0).shuffle(rows)
    for part in 0, 1:
        saved(f"part-{part}.csv", as_csv([("NOTE_ID", "PAT_ID", "LINE", "NOTE_TEXT"), *rows[part::2]]))
    whole = "\n".join(f"line {line}" for line in range(1, 12))
    assert sorted(particulars(tmp_path)) == [(f"n{note}", "p", None, whole) for note in range(3)]


@pytest.mark.parametrize("width", [37, 250, 2000])
def test_a_note_that_was_cut_inside_words_is_whole_again(saved, width):
    text = "digoxin 125 mcg daily. " * (width // 9)
    rows = [("n", line, text[start : start + width]) for line, start in enumerate(range(0, len(text), width))]
    assert read(saved("a.csv", as_csv([("event_id", "blob_seq_num", "blob_contents"), *rows]))) == [("n", text)]


def test_other_ways_to_split_a_note(saved):
    def joined(*rows, header=("note_id", "line", "text")):
        return read(saved("a.csv", as_csv([header, *rows])))

    words = ["word " * 397 + "digoxin", "125 mcg"]
    assert joined(*(("n", line, text) for line, text in enumerate(words))) == [("n", " ".join(words))]
    padded = [text.ljust(80) for text in ("Allergies:", "codeine", "latex")]
    assert joined(*(("n", line, text) for line, text in enumerate(padded))) == [("n", "\n".join(padded))]
    assert joined(("n", 1, "a"), ("", 2, "NULL"), ("", 3, "b\n"), ("n", 4, "c")) == [("n", "a\n\nb\nc")]
    versions = ("n", 5, 1, "a"), ("n", 6, 1, "b"), ("n", 5, 2, "c")
    assert joined(*versions, header=("note_id", "note_csn_id", "line", "text")) == [("n", "a\nc"), ("n", "b")]
    assert "same id and line" in joined(("n", 1, "a"), ("n", 1, "b"))[0].cause
    assert "no line number" in joined(("n", 1, "a"), ("n", "", "b"))[0].cause
    assert joined(("n", "first", "a"), ("n", "", "b")) == [("n", "a"), ("n", "b")]


def write_part(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)


def test_a_folder_of_parts_is_one_table_with_its_partitions(saved, tmp_path):
    write_part(tmp_path / "site=St%20Ann/note_date=2024-03-25/part-0.snappy.parquet", note_id=[1], text=["a"])
    write_part(tmp_path / "site=__HIVE_DEFAULT_PARTITION__/note_date=2024-03-26/000000_0", note_id=[2], text=["b"])
    for name in ("_last_checkpoint", "_committed_1", "_started_1", "_SUCCESS", "_metadata", "_temporary/0/part-9"):
        saved(name, "{}")
    notes = documents(tmp_path, keep=["site"])
    assert [(note.id, note.date, note.meta["site"]) for note in notes] == [
        ("1", "2024-03-25", "St Ann"),
        ("2", "2024-03-26", None),
    ]


def test_the_parts_that_databricks_replaced_or_never_finished_are_left_out(saved, tmp_path):
    for write in 1, 2, 3:
        write_part(tmp_path / f"part-0-tid-{write}-a.parquet", id=[write], text=["a"])
        saved(f"_started_{write}", "")
    saved("_committed_1", json.dumps({"added": ["part-0-tid-1-a.parquet"], "removed": []}))
    saved("_committed_2", json.dumps({"added": ["part-0-tid-2-a.parquet"], "removed": ["part-0-tid-1-a.parquet"]}))
    assert read(tmp_path) == [("2", "a")]


@pytest.mark.parametrize("given", ["", "table", "table/site=a", "table/site=a/part-0.parquet"])
@pytest.mark.parametrize(("log", "kind"), [("_delta_log/0.json", "Delta"), (".hoodie/x", "Hudi")])
def test_a_table_with_old_versions_is_refused_by_name(saved, tmp_path, given, log, kind):
    write_part(tmp_path / "table/site=a/part-0.parquet", id=[1], text=["a"])
    saved(f"table/{log}", "{}")
    with pytest.raises(FormatError, match=kind):
        read(tmp_path / given)


def test_json_that_leaves_out_its_nulls(saved):
    lines = (
        '{"note_id": 1, "note_text": "a"}\n{"note_id": 2, "mrn": "07", "note_date": 1711324800000, "note_text": "b"}'
    )
    assert particulars(saved("a.json", lines), patient="mrn") == [
        ("1", None, None, "a"),
        ("2", "07", "2024-03-25", "b"),
    ]


def test_a_pipe_is_read_again_to_settle_its_dates(monkeypatch):
    rows = [(number, "01/02/2024", "a" * 100) for number in range(500)] + [(500, "02/28/2024", "b")]
    content = gzip.compress(as_csv([("id", "date", "text"), *rows]).encode(), 0)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert [note.date for note in documents(Path("-"))] == ["2024-01-02"] * 500 + ["2024-02-28"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "Orders\nDrug;MRN\ndigoxin;7\n"), ("a.jsonl", '{"mrn": "7", "medication": "digoxin"}')],
)
def test_tables_of_other_things(saved, name, content):
    columns = [Column("drug", ("drug|medication",)), Column("patient", ("mrn",)), Column("dose", ("dose",))]
    (row,) = read_table(saved(name, content), columns, ReadOptions())
    assert not isinstance(row, Failure)
    assert (row.cells["drug"], row.cells["patient"], "dose" in row.cells) == ("digoxin", "7", False)


@pytest.mark.parametrize(
    ("export", "kind"),
    [
        ("note_id note_text\n------- ---------\n11      digoxin\n12      codeine\n", "aligned by spaces"),
        ("-- A dump\nINSERT INTO notes (id, text) VALUES (11, 'digoxin');", "SQL"),
        ('<?xml version="1.0"?>\n<Bundle xmlns="http://hl7.org/fhir"></Bundle>', "FHIR"),
        ("<ROWSET>" + "<ROW><NOTE_ID>1</NOTE_ID><NOTE_TEXT>digoxin</NOTE_TEXT></ROW>" * 2, "XML"),
        ("<table><tr><th>Note ID</th><th>MRN</th><th>Note Text</th></tr><tr><td>11</td>", "HTML"),
    ],
)
def test_an_export_that_is_not_read_does_not_pass_for_one_note(saved, export, kind):
    (failure,) = read(saved("a.txt", export))
    assert kind in failure.cause


def test_dates_show_a_line_break_where_there_are_no_ids(saved):
    failure, after = read(saved("a.csv", "date,text\n2024-03-25,Takes\ndigoxin 1 tab, daily\n2024-03-26,fine\n"))
    assert ("line 3" in failure.cause, after[1]) == (True, "fine")


def test_what_a_spreadsheet_tore_apart_or_lost_fails(tmp_path):
    book = Workbook()
    for row in ("id", "mrn", "text"), (1, 7, "Allergies:"), (None, None, "codeine"), (2, 7, "#NAME?"):
        book.active.append(row)
    book.create_sheet().append((3, 8, "digoxin"))
    book.save(tmp_path / "a.xlsx")
    _, below, formula, sheet = read(tmp_path / "a.xlsx")
    assert ("note above" in below.cause, "formula" in formula.cause, "no header" in sheet.cause) == (True,) * 3


def test_ids_and_dates_as_databases_wrap_them(saved, tmp_path):
    write_part(tmp_path / "a.parquet", id=[Decimal("5.000")], mrn=[Decimal("7.000")], date=["1900-01-01"], text=["a"])
    assert particulars(tmp_path / "a.parquet") == [("5", "7", None, "a")]
    table = saved("a.csv", "id,mrn,date,text\n5,7.00,Mon Mar 25 10:00:00 EST 2024,a")
    note = {"_id": {"$oid": "5"}, "patient": {"name": "Ann", "id": 7}, "date": {"$date": "2024-03-25"}, "text": "a"}
    assert particulars(table) == particulars(saved("a.json", json.dumps(note))) == [("5", "7", "2024-03-25", "a")]
