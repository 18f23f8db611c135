"""The published releases of RxNorm (RRF), SNOMED CT (RF2) and the OMOP vocabularies (Athena)."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.resources.abc import Traversable

from medslot.clinical.concepts.terminology import Term
from medslot.document import Concept
from medslot.errors import FormatError

# Ingredient, precise ingredient, combination, brand. Notes name these; other types add a strength or a form.
_NAME_TYPES = ("IN", "PIN", "MIN", "BN")
_SYNONYM_TYPES = ("SY", "TMSY")
_TO_INGREDIENT = frozenset({"tradename_of", "has_tradename", "form_of", "has_form", "part_of", "has_part"})

_FULLY_SPECIFIED = "900000000000003001"
_SEMANTIC_TAG = re.compile(r" \(([^()]+)\)$")
_SUBSTANCE_TAGS = frozenset({"substance", "sustancia"})
_PRODUCT_TAG = re.compile("product|clinical drug|fármaco")

ATHENA_COLUMNS = ("concept id", "concept name", "domain id", "vocabulary id", "concept class id", "standard concept")
_ATHENA_HEADER = "\t".join(ATHENA_COLUMNS).replace(" ", "_").encode()


def read_rxnorm(names: Traversable, relations: Traversable | None) -> Iterator[Term]:
    """Yield the drug names of RXNCONSO.RRF, with the ingredients that RXNREL.RRF gives them."""
    atoms = [
        (row[0], row[12], row[14])
        for row in _rows(names, "|", 17)
        if row[11] == "RXNORM" and row[12] in _NAME_TYPES + _SYNONYM_TYPES and row[16] in ("N", "")
    ]
    named = {code: (kind, text) for code, kind, text in atoms if kind in _NAME_TYPES}
    ingredients = _ingredients(named, _rows(relations, "|", 8) if relations else [])
    concepts = {
        code: Concept("RxNorm", code, text, tuple(sorted(ingredients[code]))) for code, (_, text) in named.items()
    }
    for code, kind, text in atoms:
        if code in concepts:
            yield Term(text, concepts[code], (_NAME_TYPES + _SYNONYM_TYPES).index(kind), kind in _SYNONYM_TYPES)


def _ingredients(named: dict[str, tuple[str, str]], relations: Iterable[list[str]]) -> dict[str, set[str]]:
    ingredients: dict[str, set[str]] = defaultdict(set)
    for code, (kind, text) in named.items():
        if kind in ("IN", "MIN"):
            ingredients[code] = set(text.split(" / ")) if kind == "MIN" else {text}
    for row in relations:
        if row[7] in _TO_INGREDIENT and row[0] in named and row[4] in named:
            # Each relation is listed in both directions, and the types tell which end is the ingredient.
            for ingredient, other in ((row[0], row[4]), (row[4], row[0])):
                if named[ingredient][0] == "IN" and named[other][0] != "IN":
                    ingredients[other].add(named[ingredient][1])
    return ingredients


def read_snomed(descriptions: Iterable[Traversable], concepts: Iterable[Traversable]) -> Iterator[Term]:
    """Yield the active descriptions of active substances and products. A substance outranks a product."""
    retired = {row[0] for row in _latest(concepts, 3) if row[2] == "0"}
    rows = [(row[4], row[6], row[7]) for row in _latest(descriptions, 8) if row[2] == "1" and row[4] not in retired]
    tags, names = {}, {}
    for code, kind, text in rows:
        if kind == _FULLY_SPECIFIED and (tag := _SEMANTIC_TAG.search(text)):
            tags[code], names[code] = tag[1], text[: tag.start()]
    for code, kind, text in rows:
        tag_name = tags.get(code, "")
        if not tag_name or tag_name in _SUBSTANCE_TAGS or _PRODUCT_TAG.search(tag_name):
            concept = Concept("SNOMED-CT", code, names.setdefault(code, text))
            is_substance = tag_name in _SUBSTANCE_TAGS
            term = _SEMANTIC_TAG.sub("", text) if kind == _FULLY_SPECIFIED else text
            concept = replace(concept, ingredients=(names[code],)) if is_substance else concept
            yield Term(term, concept, not is_substance, term != names[code])


def is_athena(file: Traversable) -> bool:
    with file.open("rb") as stream:
        return stream.read(100).removeprefix(BOM_UTF8).lower().startswith(_ATHENA_HEADER)


def read_athena(concepts: Traversable) -> Iterator[Term]:
    """Read CONCEPT.csv line by line: as downloaded it has millions, with tabs between their fields."""
    return athena_terms(_rows(concepts, "\t", len(ATHENA_COLUMNS)))


def athena_terms(rows: Iterable[list[str]]) -> Iterator[Term]:
    """Yield the standard drug ingredients, coded by concept id. RxNorm outranks its extension."""
    for code, name, domain, source, kind, standard in rows:
        if kind == "Ingredient" and domain == "Drug" and standard == "S":
            yield Term(name, Concept("OMOP", code, name, (name,)), source != "RxNorm")


def _latest(files: Iterable[Traversable], columns: int) -> Iterable[list[str]]:
    """Keep each component's newest row: a Full release holds its whole history."""
    latest: dict[str, list[str]] = {}
    for file in files:
        for row in _rows(file, "\t", columns):
            if row[0] != "id" and (row[0] not in latest or latest[row[0]][1] <= row[1]):
                latest[row[0]] = row
    return latest.values()


def _rows(file: Traversable, separator: str, columns: int) -> Iterator[list[str]]:
    """None of these formats quotes its fields, so a CSV parser would misread their quotation marks."""
    remedy = "Give the release's files as they were downloaded."
    try:
        with file.open("r", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):
                row = line.rstrip("\r\n").split(separator)
                if len(row) >= columns:
                    yield row[:columns]
                elif line.strip():
                    raise FormatError(f"{file}:{number}: {len(row)} fields, where {columns} are needed. {remedy}")
    except UnicodeDecodeError:
        raise FormatError(f"{file} is not UTF-8 text. {remedy}") from None
