"""Labelled fragments of notes, from the grammar and the built-in vocabulary."""

import random
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

from grammar import Grammar, Part, Source
from invented_names import NameInventor, misspell

from medslot.document import NAME, Document, Entity
from medslot.formats.annotations import annotated
from medslot.languages.drugs import entries, lookup
from medslot.languages.lexicon import lexicon
from medslot.preprocessing.sentences import split_sentences

GRAMMAR_FILES = sorted((Path(__file__).parent / "grammar").glob("*.txt"))
_AFTER_LEAD_WORD = re.compile(r"\b(?:the|his|her|a|with|of|for|on|to|and|or|about|after) ([a-z]{4,})\b")
_SENTENCE_START = re.compile(r"(?:\A|(?<![.\s]\w)[.?]\s+|\n(?:[-•*]|\d+[.)])?\s*)([a-z])")
_STRAY_SIGNS = ["🙂", "👍", "❤️", "\u200b", "\ufeff", "*", "**", "→", "✓", '"', "~", "[**Name**]", "___"]
# The lexicon also has words that only hint at a route, such as "swallow" and "eye".
_WHOLE_ROUTE = re.compile(r"(?:by|per|via|in|into|under|through|each|both) .+|.+(?:ly|al|ous|ular)|sub.+|[^aeou]{2,4}")
_DOSE_UNITS = ("mg", "g", "mcg", "ng", "unit", "mEq", "mmol", "mCi", "mL")
_DRUG_OUT_OF_PLACE, _WORD_IN_A_DRUGS_PLACE, _SENTENCE_CAPITALS = 0.05, 0.1, 0.85


def generated_documents(count: int, seed: int | str, real_sentences: Sequence[str]) -> list[Document]:
    """Return fragments with entities, roles and links. `real_sentences` name no drug; they also give common words."""
    rng = random.Random(seed)
    grammar = _grammar(real_sentences)
    fragments = (_roughened(_fragment(grammar, rng), grammar, rng) for _ in range(count))
    return [_to_document(f"generated/{seed}/{number}", parts, rng) for number, parts in enumerate(fragments)]


def drug_free_sentences(labelled: Iterable[Document]) -> list[str]:
    """Return the distinct sentences of ordinary length that no span touches, each on one line."""
    texts = {
        " ".join(document.text[start:end].split()).lstrip("•- ")
        for document in labelled
        for start, end in split_sentences(document.text)
        if not any(entity.start < end and start < entity.end for entity in document.entities)
    }
    return sorted(text for text in texts if 15 < len(text) < 160)


def _grammar(real_sentences: Sequence[str]) -> Grammar:
    words = {word for sentence in real_sentences for word in re.findall(r"\b[a-z]{4,}\b", sentence)}
    lists = {"real": list(real_sentences), "english": sorted(word for word in words if not lookup(word))}
    lists |= _lexicon_lists()
    for entry in entries():
        if not entry.is_ordinary:
            lists.setdefault(f"listed_{entry.kind}", []).append(entry.name)
    sources: dict[str, Source] = {name: lambda rng, values=values: rng.choice(values) for name, values in lists.items()}
    inventor = NameInventor(lists["listed_brand"])
    sources |= {
        "invented": inventor.drug,
        "invented_person": lambda rng: inventor.person(rng) if rng.random() < 0.6 else sources["english"](rng).title(),
        "misspelt": lambda rng: misspell(sources[rng.choice(["listed_generic", "listed_brand"])](rng), rng),
    }
    return Grammar(GRAMMAR_FILES, sources)


def _lexicon_lists() -> dict[str, list[str]]:
    """Return every spelling that the product reads. The grammar names the common ones itself, to weight them."""

    def spellings(*kinds: str) -> list[str]:
        found = (word for kind in kinds for words in lexicon().spellings(kind).values() for word in words)
        return [f"{word.replace(' ', '.')}." if re.fullmatch(r"\w( \w)+", word) else word for word in found]

    return {
        "listed_unit": [word for unit in _DOSE_UNITS for word in lexicon().spellings("unit")[unit]],
        "listed_form": [word for word in spellings("form", "inhalation") if len(word) > 2],
        "listed_route": [word for word in spellings("route", "both_sides") if _WHOLE_ROUTE.fullmatch(word)],
        "listed_schedule": spellings("daily", "adverb", "per_day", "per_week", "od"),
        "listed_prn": spellings("prn"),
    }


def _fragment(grammar: Grammar, rng: random.Random) -> list[Part]:
    """Mostly a fragment of the grammar. Now and then its words and contexts are crossed, so that both count."""
    chance = rng.random()
    if chance < _DRUG_OUT_OF_PLACE:
        sentence = grammar.write_plain("real", rng)
        if places := list(_AFTER_LEAD_WORD.finditer(sentence)):
            start, end = rng.choice(places).span(1)
            return [Part(sentence[:start]), Part(grammar.write_plain("plain_drug", rng), NAME), Part(sentence[end:])]
    if chance > 1 - _WORD_IN_A_DRUGS_PLACE:
        parts = grammar.write("drug_sentence", rng)
        if {part.label for part in parts} <= {NAME, None}:
            return [
                Part(grammar.write_plain("not_a_drug", rng)) if p.label and rng.random() < 0.6 else p for p in parts
            ]
    return grammar.write("fragment", rng)


def _roughened(parts: list[Part], grammar: Grammar, rng: random.Random) -> list[Part]:
    """Change a few unlabelled words, so that the model cannot lean on a template's exact wording."""

    def change(word: re.Match[str]) -> str:
        chance = rng.random()
        if chance < 0.012:
            return grammar.write_plain("english", rng)
        if chance < 0.02:
            return f"{word[0]} {grammar.write_plain('english', rng)}"
        if chance < 0.023:
            return f"{word[0]} {rng.choice(_STRAY_SIGNS)}"
        return misspell(word[0], rng) if chance < 0.028 else word[0]

    return [part if part.label else Part(re.sub(r"\b[A-Za-z]{3,}(?= )", change, part.text)) for part in parts]


def _to_document(key: str, parts: list[Part], rng: random.Random) -> Document:
    text = "".join(part.text for part in parts)
    if rng.random() < _SENTENCE_CAPITALS:
        text = _SENTENCE_START.sub(lambda start: start[0][:-1] + start[1].upper(), text)
    entities = {
        part: Entity(part.label, end - len(part.text), end, text[end - len(part.text) : end], role=part.role)
        for part, end in zip(parts, accumulate(len(part.text) for part in parts), strict=True)
        if part.label
    }
    links = [(entity.label, entities[name], entity) for part, entity in entities.items() for name in part.owners]
    return annotated(key, text, entities.values(), links)
