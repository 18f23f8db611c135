from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.document import Document
from medslot.errors import ConfigError, FormatError
from medslot.formats.jsonl import read_documents
from medslot.preprocessing.dictionary import Dictionary, label_records, read_terms, word_lists


def found(terms, text):
    return [(entity.label, entity.text) for entity in Dictionary(terms).find(text)]


def test_the_longest_match_wins_even_if_it_starts_later():
    terms = {"COM": ["黄芩", "服黄"], "DRN": ["黄芩胶囊"], "ADR": ["头痛"]}
    assert found(terms, "口服黄芩胶囊后头痛") == [("DRN", "黄芩胶囊"), ("ADR", "头痛")]


def test_terms_match_whole_words_in_any_case_width_and_spacing():
    terms = {"drug": ["ácido fólico", "sal", "vitamina B", "维生素B6"]}
    text = "Sale con ÁCIDO\r\n fólico, vitamina B12 y 维生素Ｂ６片"
    assert found(terms, text) == [("drug", "ÁCIDO\r\n fólico"), ("drug", "维生素Ｂ６")]


@given(st.lists(st.text("ab 1痛", max_size=4), max_size=6), st.text("abAB 1痛\n", max_size=30))
def test_matches_lie_in_the_text_and_never_overlap(terms, text):
    entities = Dictionary({"term": terms}).find(text)
    assert all(text[entity.start : entity.end] == entity.text for entity in entities)
    assert all(first.end <= second.start for first, second in pairwise(entities))


def test_records_are_cleaned_and_split_six_two_two():
    texts = [f"第{number}天头痛" for number in range(20)] + ["第1天 头痛", " ", "头\ufffd痛", "???", "无不适"]
    dictionary = Dictionary({"ADR": ["头痛"], "COM": ["头痛", "黄芩"]})
    corpus = label_records([Document(str(number), text) for number, text in enumerate(texts)], dictionary)
    sizes = {name: len(documents) for name, documents in corpus.splits.items()}
    assert sizes == {"train": 12, "dev": 4, "test": 4, "unpaired_text": 1, "unpaired_slots": 2}
    assert corpus.warnings == {
        "records dropped: duplicates": 1,
        "records dropped: empty": 1,
        "records dropped: garbled": 2,
        "terms in several lists, kept in the first": 1,
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_is_read_as_people_save_it(tmp_path, encoding):
    (tmp_path / "ADR.txt").write_bytes("头痛\t120\r\n\r\n 恶心 \r\n".encode(encoding))
    assert read_terms(word_lists([str(tmp_path)])["ADR"]) == ["头痛", "恶心"]


def test_bad_lists_are_refused(tmp_path):
    (tmp_path / "empty.txt").write_text("\n")
    (tmp_path / "one-line.txt").write_text("aspirin, " * 100)
    for name, cause in (("empty.txt", "no terms"), ("one-line.txt", "one-line.txt:1"), ("terms.csv", "table")):
        with pytest.raises(FormatError, match=cause):
            read_terms(tmp_path / name)
    with pytest.raises(ConfigError, match="has a list already"):
        word_lists(["a=one.txt", "a=other.txt"])


def test_prepared_records_feed_semisup(tmp_path, cli):
    rows = [f"{number},Toma {drug} el día {number}" for number, drug in enumerate(["aspirina", "senna", "otra"] * 10)]
    (tmp_path / "records.csv").write_text("\n".join(["id,text", *rows]), encoding="utf-8")
    (tmp_path / "drugs.txt").write_text("aspirina\nsenna\n")
    data, words = tmp_path / "data", f"FARMACO={tmp_path / 'drugs.txt'}"
    assert cli("prepare", "dictionary", tmp_path / "records.csv", "--words", words, "--out", data).code == 0
    assert {entity.label for d in read_documents(data / "test.jsonl") for entity in d.entities} == {"FARMACO"}
    config = tmp_path / "spanish.yaml"
    config.write_text("{model: semisup, learner: crf, tokenizer: regex}")
    assert "dev F1 1.000" in cli("train", config, "--data", data, "--out", tmp_path / "model").out
