import gzip
import io
import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.document import Document
from medslot.errors import ConfigError, FormatError
from medslot.formats.decoding import decode
from medslot.formats.limits import MAX_NOTE_CHARACTERS
from medslot.formats.notes import NoteSource
from medslot.formats.reading import Failure, ReadOptions
from medslot.formats.sheets import read_rows
from tests.formats.reading import as_csv, read

NOTES = [("007", ' Take 50 µg, "daily";\r\nthen stop – now.'), ("008", ""), ("a/9", "Aspirin\t81 mg")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_usual_encoding_is_read_without_an_option(saved, encoding, pack):
    lines = "".join(json.dumps({"ID": key, "Text": text}, ensure_ascii=False) + "\r\n" for key, text in NOTES)
    ending = "" if pack is bytes else ".gz"
    assert read(saved(f"007.txt{ending}", pack(NOTES[0][1].encode(encoding)))) == NOTES[:1]
    assert read(saved(f"a.csv{ending}", pack(as_csv([("id", "text"), *NOTES]).encode(encoding)))) == NOTES
    assert read(saved(f"a.jsonl{ending}", pack(lines.encode(encoding)))) == NOTES


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff") | st.sampled_from("\r\n")))
def test_unicode_text_is_never_altered(text):
    assert [decode(text.encode(name), "note") for name in ("utf-8", "utf-8-sig", "utf-16")] == [text] * 3


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late_in_a_table(saved, encoding):
    rows = [(str(number), "plain " * 200) for number in range(100)] + [("last", "é" * 70_001)]
    assert read(saved("a.csv", as_csv([("id", "text"), *rows]).encode(encoding))) == rows


def test_bad_bytes_in_a_table_fail_only_their_note(saved):
    good, bad = read(saved("a.csv", "id,text\n1,5 µg\n2,".encode() + b"\x81\xff\n"))
    assert (good, bad.id, "encoding" in bad.cause) == (("1", "5 µg"), "2", True)


@pytest.mark.parametrize("text", ["50 µg", "50 μg", "1½ tabs", "5–10 mg", "café", "\ufeffLasix"])
def test_a_stray_byte_harms_no_other_row(saved, text):
    table = saved("a.csv", b"id,text\n1,\xe9 \n" + f"2,{text}\n".encode())
    assert read(table) == [("1", "é "), ("2", text)]


@pytest.mark.parametrize("text", ["2×½ tablet, 5 µg", "« arrêté\xa0» à 5 µg", "„groß“ 5 µg"])
def test_windows_1252_that_is_partly_valid_utf8_is_still_read(saved, text):
    assert read(saved("n.txt", text.encode("cp1252"))) == [("n", text)]
    assert read(saved("a.csv", f'id,text\nn,"{text}"'.encode("cp1252"))) == [("n", text)]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("windows-1251", "Аспирин"),
        ("latin-1", "µ"),
        ("mac-roman", "é"),
        ("GBK", "药"),
        ("utf-8-sig", "é"),
        ("UTF16", "é"),
    ],
)
def test_an_encoding_can_be_named(saved, encoding, text):
    assert read(saved("n.txt", text.encode(encoding)), encoding=encoding) == [("n", text)]
    assert read(saved("a.csv", f"id,text\nn,{text}".encode(encoding)), encoding=encoding) == [("n", text)]


def test_other_encodings_take_an_option(saved):
    unmarked = saved("m.txt", "Aspirin".encode("utf-16-le"))
    assert "--encoding" in read(unmarked)[0].cause
    assert read(unmarked, encoding="utf-16-le") == [("m", "Aspirin")]
    with pytest.raises(ConfigError, match="unknown"):
        read(unmarked, encoding="klingon")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", [[], [("Notes",), ()], [("Export of notes, March", ""), ("", "")], [("sep=;",)]])
@pytest.mark.parametrize("header", [("id", "text"), ("NOTE_ID", "Note Text"), (" Id", " TEXT ")])
def test_tables_as_people_save_them(saved, separator, above, header):
    rows = [*above, header, NOTES[0], (), ("", ""), header, *NOTES[1:]]
    assert read(saved("a.csv", as_csv(rows, separator))) == NOTES


@given(
    st.lists(st.text(st.sampled_from('ab ,;\t|"\r\n'), max_size=20), min_size=1, max_size=5), st.sampled_from(",;\t")
)
def test_any_cell_comes_back_as_written(tmp_path_factory, texts, separator):
    rows = [(f"n{number}", text) for number, text in enumerate(texts)]
    path = tmp_path_factory.mktemp("table") / "a.csv"
    path.write_bytes(as_csv([("id", "text"), *rows], separator).encode())
    assert read(path) == rows


def test_spaces_after_separators_are_padding(saved):
    assert read(saved("a.csv", 'id, text\n1, "Lasix, daily"\n2,"a"\n')) == [("1", "Lasix, daily"), ("2", "a")]


def test_one_column_is_not_split_at_commas(saved):
    assert read(saved("a.csv", "note\nLasix, aspirin\nNone\n")) == [("row-1", "Lasix, aspirin"), ("row-2", "None")]


def test_a_table_named_like_a_note_is_still_a_table(saved):
    assert read(saved("a.txt", as_csv([("id", "text"), *NOTES], "\t").encode("utf-16"))) == NOTES


def test_usual_columns_are_found_and_options_override_them(saved):
    path = saved("a.csv", "dataset,encounter_id,dialogue,note\nd,E1,Hello,Lasix\n")
    assert read(path) == [("E1", "Lasix")]
    assert read(path, text="Dialogue", key="DATASET") == [("d", "Hello")]
    with pytest.raises(FormatError, match=r"'mrn'.*--id-column.*dataset, encounter_id"):
        read(path, key="mrn")


@pytest.mark.parametrize("title", ["", "Notes\n"])
@pytest.mark.parametrize("header", ["id,first,second", "id,note,report"])
def test_an_unclear_text_column_lists_the_columns(saved, title, header):
    with pytest.raises(FormatError, match=f"--text-column to one of: {header.replace(',', ', ')}"):
        read(saved("a.csv", f"{title}{header}\nn1,Lasix,aspirin\n"))


@pytest.mark.parametrize("row", ["1,Mr Secret takes Lasix", "n1,Secret takes Lasix", "Secret takes Lasix"])
def test_a_table_with_no_header_is_not_quoted(saved, row):
    with pytest.raises(FormatError, match="no header") as error:
        read(saved("a.csv", f"{row}\n"))
    assert "Secret" not in str(error.value)


def test_a_value_is_not_taken_for_the_header(saved):
    with pytest.raises(FormatError, match="position, 1 to 3"):
        read(saved("a.csv", "key,kind,words\nn1,report,Lasix\nn2,note,aspirin\n"))


def test_a_text_column_leaves_text_files_beside_the_table_as_notes(saved):
    paths = saved("a.csv", "id,words\n1,Lasix\n"), saved("n.txt", "\x1b[1mHi\x1b[0m")
    assert read(*paths, text="words") == [("1", "Lasix"), ("n", "\x1b[1mHi\x1b[0m")]


def test_json_lines_are_refused_only_if_none_has_a_text(saved):
    keyless, note = read(saved("a.jsonl", '{"id": "1"}\n{"id": "2", "text": "a"}\n'))
    assert (keyless.id, note) == ("1", ("2", "a"))
    with pytest.raises(FormatError, match=r"a\.jsonl:1.*one of: id, words"):
        read(saved("a.jsonl", '{"id": "1", "words": "a"}\n'))


def test_broken_rows_fail_alone_and_are_never_cut_short(saved):
    notes = read(saved("a.csv", 'id,text\n1,Lasix, 40 mg\n2,fine\nSecret words\n3,"a"b\n4,also fine\n5,"open\n'))
    assert [note for note in notes if isinstance(note, tuple)] == [("4", "also fine")]
    assert [note.id.rpartition(":")[2] for note in notes if isinstance(note, Failure)] == ["2", "3", "5", "7"]
    assert "Secret" not in repr(notes)


def test_the_rows_that_an_open_quote_swallows_are_named(saved):
    (failure,) = read(saved("a.csv", 'id,text\n1,"open\n2,Lasix\n3,aspirin\n'))
    assert "lines 2 to 4 were not read" in failure.cause


def test_broken_json_lines_fail_alone(saved):
    lines = '{"id": 1, "text": null}\n{"id": "2", "te\n\n{"id": "3"}\n{"id": "4", "text": ["a"]}\n{"text": "Lasix"}\n'
    first, cut, keyless, listed, last = read(saved("a.jsonl", lines))
    assert (first, last) == (("1", ""), ("row-5", "Lasix"))
    assert cut.id.endswith("a.jsonl:2")
    assert (keyless.id, listed.id) == ("3", "4")


def test_a_json_array_is_read(saved):
    assert read(saved("a.json", json.dumps([{"id": key, "text": text} for key, text in NOTES], indent=1))) == NOTES


def test_a_documents_meta_is_kept(saved):
    with NoteSource([saved("a.jsonl", '{"id": "1", "text": "a", "meta": {"ward": 3}}')], ReadOptions()) as source:
        assert list(source) == [Document("1", "a", meta={"ward": 3})]


def test_workbooks(tmp_path, caplog):
    from openpyxl import Workbook

    workbook = Workbook()
    workbook.active.append(["About this export"])
    sheet = workbook.create_sheet("ward")
    for row in [["Notes"], [], [None, "ID", "Note"], [None, 7, "a_x000D_\nb"], [], [None, "008"], [None, 9.0, "c"]]:
        sheet.append(row)
    sheet["B4"].number_format = "000"
    workbook.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == [("007", "a\r\nb"), ("008", ""), ("9", "c")]
    assert "a.xlsx, sheet 1: " in caplog.text


def test_a_folder_of_parquet_parts(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.table({"note_id": [1, 2], "TEXT": ["Lasix", None]}), tmp_path / "part-0.parquet")
    pq.write_table(pa.table({"note_id": [3.0], "TEXT": ["5 µg".encode()]}), tmp_path / "part-1.parquet")
    (tmp_path / "_SUCCESS").touch()
    assert read(tmp_path) == [("1", "Lasix"), ("2", ""), ("3", "5 µg")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlsx", b"id,text\n", "not an xlsx"),
        ("a.parquet", b"id,text\n", "not a Parquet"),
        ("a.csv", b"", "empty"),
        ("a.csv", b"%PDF-1.7", "PDF"),
        ("a.csv.gz", gzip.compress(b"id,text\n1,a\n", mtime=0)[:-9], "gzip"),
    ],
)
def test_unreadable_tables_are_named(saved, name, content, cause):
    with pytest.raises(FormatError, match=cause):
        read(saved(name, content))


def test_a_folders_ids_order_and_side_files(saved, tmp_path, caplog):
    for name in ["b/2.TXT", "a.v1.txt", "123456", "a.ann", ".DS_Store", "~$x.docx", "README.md", "index.csv"]:
        saved(name, name)
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    assert read(tmp_path) == [("123456", "123456"), ("a.v1", "a.v1.txt"), ("b/2", "b/2.TXT")]
    assert "skipped" in caplog.text


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"%PDF-1.4 Lasix", "PDF"),
        (b"PK\x03\x04 Lasix", "Word"),
        (b"\xd0\xcf\x11\xe0", "Word"),
        (bytes(range(128)), "binary"),
        (bytes(range(256)), "binary"),
    ],
)
def test_files_that_are_not_text_are_named(saved, content, kind):
    (failure,) = read(saved("n.txt", content))
    assert failure.id == "n"
    assert kind in failure.cause


def test_notes_past_the_limit_fail_alone(saved):
    longest = "a" * MAX_NOTE_CHARACTERS
    fits, too_long, after = read(saved("a.csv", f"id,text\n1,{longest}\n2,{longest}a\n3,b\n"))
    assert (len(fits[1]), too_long.id, after) == (MAX_NOTE_CHARACTERS, "2", ("3", "b"))
    (unpacked,) = read(saved("n.txt.gz", gzip.compress(longest.encode() * 5, 1)))
    assert "limit" in unpacked.cause


@pytest.mark.parametrize(
    ("content", "notes"),
    [
        (b"Lasix\r\n40 mg", [("stdin", "Lasix\r\n40 mg")]),
        (b'{"id": "1", "text": "a"}\n{"id": "2", "text": "b"}\n', [("1", "a"), ("2", "b")]),
        (gzip.compress(b"id;text\n1;a\n", mtime=0), [("1", "a")]),
        (b"", [("stdin", "")]),
    ],
)
def test_standard_input(monkeypatch, content, notes):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read(Path("-")) == notes


def test_missing_and_odd_paths(tmp_path):
    with pytest.raises(FormatError, match="no such file"):
        read(tmp_path / "absent")
    with pytest.raises(FormatError, match="holds no notes"):
        read(tmp_path)
    os.mkfifo(tmp_path / "pipe.txt")
    assert "not a regular file" in read(tmp_path)[0].cause


def test_plain_rows_for_other_tables(saved):
    path = saved("a.csv", "Our codes\nname;code\n\nLasix, oral;001\n")
    assert list(read_rows(path)) == [["Our codes"], ["name", "code"], ["Lasix, oral", "001"]]
