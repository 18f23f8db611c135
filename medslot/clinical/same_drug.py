"""Which of a note's mentions name one drug, and which name different products of it."""

from collections.abc import Sequence
from functools import lru_cache

from medslot.clinical.concepts.names import fold, knowledge, normalise, shortenings
from medslot.document import Concept, Medication
from medslot.languages.drug_lists import vocabulary
from medslot.languages.drugs import identify

Identity = frozenset[str]


def concept_of(mention: Medication) -> Concept | None:
    return mention.concept or identify(mention.name.text)


def narrowest_concept(mentions: Sequence[Medication]) -> Concept | None:
    """Return the concept of one drug's mentions: that of "Lantus", not of "insulin"."""
    concepts = filter(None, map(concept_of, mentions))
    return max(concepts, key=lambda one: (len(one.ingredients), one.name not in one.classes), default=None)


def is_class(concept: Concept | None) -> bool:
    return concept is not None and bool(concept.classes) and not concept.ingredients


def name_of(concept: Concept | None) -> str:
    return (concept and concept.name) or ""


def identity(name: str, concept: Concept | None) -> Identity:
    """Return a drug's ingredients or, for an unknown one, its name without a salt or form."""
    if concept and concept.ingredients:
        return frozenset(concept.ingredients)
    words = normalise(concept.name if concept and concept.name else name)
    return frozenset([" ".join([words, *shortenings(words)][-1]) or fold(name)])


def group_by_drug(medications: Sequence[Medication]) -> list[list[Medication]]:
    """Return each drug's mentions in the note's order. A second name for one prescription joins the first."""
    concepts = [concept_of(mention) for mention in medications]
    keys = [identity(mention.name.text, concept) for mention, concept in zip(medications, concepts, strict=True)]
    known = {key: concept for key, concept in zip(keys, concepts, strict=True) if concept and concept.ingredients}
    allergens = {key for key, mention in zip(keys, medications, strict=True) if mention.status == "allergy"}
    aliases = {broad: narrow for broad, narrow in _only_kinds(known).items() if broad not in allergens}
    for key, mention in zip(keys, medications, strict=True):
        if mention.same_as is not None and 0 <= mention.same_as < len(keys):
            first = keys[mention.same_as]
            alias, drug = (first, key) if key in known and first not in known else (key, first)
            aliases[alias] = aliases.get(drug, drug)
    groups: dict[Identity, list[Medication]] = {}
    for key, mention in sorted(zip(keys, medications, strict=True), key=lambda pair: pair[1].name.start):
        groups.setdefault(aliases.get(key, key), []).append(mention)
    return list(groups.values())


def is_kind_of(narrow: Identity, concept: Concept | None, broad: Identity) -> bool:
    """Insulin glargine is "insulin", and ferrous sulfate "iron". Amoxicillin is a penicillin, but not "penicillin"."""
    if not (concept and len(narrow) == len(broad) == 1 and narrow != broad and broad.issubset(concept.classes)):
        return False
    return min(broad) in min(narrow).split() or broad <= knowledge().ions


@lru_cache(maxsize=50_000)
def is_used_as(ingredient: str, drug_class: str) -> bool:
    """Tell whether a drug's first class is, or lies under, a class. "Stop NSAIDs" does not mean the aspirin."""
    concept = identify(ingredient)
    return bool(concept and concept.classes and drug_class in vocabulary().lineage(concept.classes[0]))


def _only_kinds(known: dict[Identity, Concept]) -> dict[Identity, Identity]:
    """Plain "insulin" is the note's insulin glargine, if it has no other."""
    kinds: dict[Identity, list[Identity]] = {}
    for key, concept in known.items():
        for name in concept.classes:
            if (broad := frozenset((name,))) in known and is_kind_of(key, concept, broad):
                kinds.setdefault(broad, []).append(key)
    return {broad: narrow[0] for broad, narrow in kinds.items() if len(narrow) == 1}


def are_other_products(one: Medication, other: Medication) -> bool:
    """Tell whether both mentions say which salt, release or route they mean, and differ."""
    routes = [frozenset(step.route for step in mention.steps if step.route) for mention in (one, other)]
    pairs = [*zip(_qualifiers(one.name.text), _qualifiers(other.name.text), strict=True), routes]
    return any(first and second and first.isdisjoint(second) for first, second in pairs)


@lru_cache(maxsize=10_000)
def _qualifiers(name: str) -> tuple[frozenset[str], frozenset[str]]:
    words = frozenset(normalise(name))
    return words & knowledge().salts, words & knowledge().releases
