from collections import Counter

import pytest

from medslot.document import Document, Entity
from medslot.errors import FormatError
from medslot.formats.conll import read_conll
from medslot.preprocessing.tagged_text import document_to_conll


def read(folder, content, warnings=None):
    (folder / "a.conll").write_bytes(content.encode())
    return [(d.text, [(e.label, e.text) for e in d.entities]) for d in read_conll(folder / "a.conll", warnings)]


@pytest.mark.parametrize("tags", ["B-d I-d B-d O", "I-d I-d B-d O", "B-d E-d S-d O", "B-d L-d U-d O"])
def test_tag_schemes_agree(tmp_path, tags):
    lines = [f"{token} NN\t{tag}" for token, tag in zip(["5", "mg", "x2", "#"], tags.split(), strict=True)]
    content = "\ufeff-DOCSTART- -X- O\r\n\r\n# a comment\r\n" + "\r\n".join(lines)
    assert read(tmp_path, content) == [("5 mg x2 #", [("d", "5 mg"), ("d", "x2")])]


def test_chinese_is_joined_without_spaces_and_orphan_tags_are_counted(tmp_path):
    warnings = Counter()
    sentences = read(tmp_path, "头 I-ADR\n痛 I-ADR\n\n\n5 O\ng O\n", warnings)
    assert sentences == [("头痛", [("ADR", "头痛")]), ("5g", [])]
    assert warnings.total() == 1


@pytest.mark.parametrize("line", ["senna", "senna NN", "senna,B-name"])
def test_a_line_without_a_tag_is_named(tmp_path, line):
    with pytest.raises(FormatError, match=r"a\.conll:2: expected a token"):
        read(tmp_path, f"Give O\n{line}\n")


def test_round_trip_keeps_entities_inside_words_and_across_sentences(tmp_path):
    text = "Give sennaqhs. Pain. Worse at night."
    spans = [("name", 5, 10), ("frequency", 10, 13), ("reason", 15, 26)]
    document = Document("n", text, [Entity(label, a, b, text[a:b]) for label, a, b in spans])
    assert read(tmp_path, document_to_conll(document)) == [
        ("Give senna qhs .", [("name", "senna"), ("frequency", "qhs")]),
        ("Pain . Worse at night .", [("reason", "Pain . Worse")]),
    ]
    assert document_to_conll(Document("empty")) == ""
