from collections import Counter

import pytest

from medslot.languages.lexicon import BROAD_KINDS, lexicon
from medslot.languages.words import read_words

SPELLINGS = [
    (kind, spelling)
    for kind, meanings in lexicon().entries.items()
    for spellings in meanings.values()
    for spelling in spellings
]


def test_no_spelling_is_listed_twice():
    assert [spelling for spelling, count in Counter(spelling for _, spelling in SPELLINGS).items() if count > 1] == []


def test_every_spelling_reads_as_its_kind():
    read = {spelling: [word.kind for word in read_words(spelling.split())[0]] for _, spelling in SPELLINGS}
    assert [spelling for kind, spelling in SPELLINGS if read[spelling] != [kind]] == []


def test_a_words_broad_kind():
    kinds = [lexicon().kind(word) for word in ("two", "mg", "tabs", "po", "bid", "max")]
    assert kinds == list(BROAD_KINDS)
    assert [lexicon().kind(word) for word in ("the", "dairy", "aspirin")] == [None] * 3


@pytest.mark.parametrize(("unit", "code"), [("mcg", "ug"), ("mcg/kg/minute", "ug/kg/min"), ("unit/hour", None)])
def test_ucum_codes(unit, code):
    assert lexicon().ucum(unit) == code


def test_facts_speak_only_of_known_meanings():
    facts, meanings = lexicon().facts, lambda *kinds: {name for kind in kinds for name in lexicon().spellings(kind)}
    assert {*facts["snomed"], *facts["narrower_routes"], *facts["forms_by_route"]} <= meanings("route")
    assert {*facts["sizes"], *facts["ucum"]} <= meanings("unit", "body", "period", "adverb")
    assert {*facts["unsized_forms"], *facts["forms_by_route"].values()} <= meanings("form")
    assert set(facts["respelt"]) <= {spelling for _, spelling in SPELLINGS}
