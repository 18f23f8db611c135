"""The one linker: a drug's identity from the built-in vocabulary, and codes for it or for any other entity."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from medslot.clinical.concepts.dictionary import MentionDictionary
from medslot.clinical.concepts.names import Words, knowledge, normalise, shortenings
from medslot.clinical.concepts.terminology import Match, Terminology
from medslot.document import ATTRIBUTE_LABELS, NAME, Concept, Document
from medslot.languages.drugs import drugs_spelt_like, generic_names, identify, lookup
from medslot.languages.spelling import Speller

_LONGEST_NAME = 300
_MOST_REMEMBERED = 100_000


class ConceptLinker:
    """Gives a medication its identity, and any mention a code from a model's dictionary or from a terminology."""

    def __init__(self, dictionary: MentionDictionary | None = None, terminology: Terminology | None = None) -> None:
        self._dictionary = dictionary or MentionDictionary()
        self._terminology = terminology or Terminology([])
        self._has_codes = bool(self._dictionary or self._terminology)
        self._coded: dict[tuple[str, str], Concept | None] = {}

    def link_document(self, document: Document) -> Document:
        """Return the document with concepts on its medications, and on the entities that have a code."""
        entities = document.entities
        if self._has_codes:
            entities = [replace(e, concept=self._code(e.text, e.label) or e.concept) for e in entities]
        medications = [replace(m, concept=self._concept(m.name.text, m.concept)) for m in document.medications]
        return replace(document, entities=entities, medications=medications)

    def link(self, mention: str, label: str = NAME) -> Concept | None:
        """Return a mention's concept, or None if nothing is close or two concepts are equally close."""
        return self._concept(mention, None) if label == NAME else self._code(mention, label)

    def _concept(self, name: str, held: Concept | None) -> Concept | None:
        """A concept that a medication came with is kept, unless a new code is found."""
        coded = self._has_codes and self._code(name, NAME)
        return coded or (_with_identity(held, identify(name)) if held else identify(name))

    def _code(self, mention: str, label: str) -> Concept | None:
        sources: list[Terminology] = [self._dictionary] if label in self._dictionary.labels else []
        if self._terminology and label not in ATTRIBUTE_LABELS:
            sources.append(self._terminology)
        if not sources or len(mention) > _LONGEST_NAME:
            return None
        if (mention, label) not in self._coded:
            if len(self._coded) >= _MOST_REMEMBERED:
                self._coded.clear()
            concept = self._find(mention, sources)
            self._coded[mention, label] = concept and (_as_drug(concept, mention) if label == NAME else concept)
        return self._coded[mention, label]

    def _find(self, mention: str, sources: Sequence[Terminology]) -> Concept | None:
        """Try the mention as written, then the drug that it is known to name, then its other spellings."""
        drug = identify(mention)
        is_known = bool(lookup(mention) or (drug and not drug.corrected))
        words = normalise(mention)
        for match in _as_written(mention, sources):
            is_whole_name = not match.term.is_synonym and len(normalise(match.term.text)) >= len(words)
            if not is_known or is_whole_name or _is_of(match, drug):
                return match.concept()
        # The terminology has rarer names than the vocabulary, and a misspelling may be of one of those.
        is_contested = not is_known and any(map(self._speller.candidates, words))
        if drug and not is_contested and (generic := _by_identity(drug, sources)):
            return generic.concept(corrected=bool(drug.corrected))
        near = self._respell(words, sources)
        # A respelling from a known name, or into a mere synonym, must stay the same drug.
        if near and (_is_of(near, drug) or not (drug or is_known or near.term.is_synonym)):
            return near.concept(corrected=True)
        return None

    def _respell(self, words: Words, sources: Sequence[Terminology]) -> Match | None:
        """Correct one word. Every nearest spelling must lead to the same concept."""
        for index, word in enumerate(words):
            matches = {
                near: match
                for near in self._speller.candidates(word)
                if (match := next(_by_words((*words[:index], near.word, *words[index + 1 :]), sources), None))
            }
            if slips := [match for near, match in matches.items() if near.is_slip]:
                best = min(slips, key=lambda match: match.term.rank)
                is_alone = len({match.term.concept.code for match in matches.values()}) == 1
                # A drug with a near name is a rival even when the terminology lacks it.
                return best if is_alone and all(_is_of(best, drug) for drug in drugs_spelt_like(word)) else None
        return None

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._dictionary.words | self._terminology.words)


def _as_written(mention: str, sources: Sequence[Terminology]) -> Iterator[Match]:
    yield from filter(None, (source.find_text(mention) for source in sources))
    for words in [normalise(mention), *knowledge().symbols.get(mention.rstrip("+"), [])]:
        yield from _by_words(words, sources)


def _by_words(words: Words, sources: Sequence[Terminology]) -> Iterator[Match]:
    for shortened in (words, *shortenings(words)):
        for name in (shortened, *knowledge().synonyms.get(shortened, [])):
            yield from filter(None, (source.find_words(name) for source in sources))


def _by_identity(drug: Concept, sources: Sequence[Terminology]) -> Match | None:
    """Find one of a drug's generic names: as a concept's own name, or else as a synonym of no other known drug."""
    names = [normalise(name) for name in generic_names(drug)]
    matches = [match for name in names for source in sources if (match := source.find_words(name))]
    sure = (match for match in matches if not match.term.is_synonym or _is_of(match, drug))
    likely = (match for match in matches if not identify(match.term.concept.name or ""))
    return next(sure, None) or (next(likely, None) if drug.ingredients else None)


def _is_of(match: Match, drug: Concept | None) -> bool:
    named = identify(match.term.concept.name or match.term.text)
    return bool(drug and named and named.name == drug.name)


def _as_drug(concept: Concept, mention: str) -> Concept:
    """Give a coded drug the vocabulary's ingredients and classes, so that a terminology never regroups drugs."""
    if (drug := identify(mention)) and (concept.corrected or not drug.corrected):
        return replace(concept, ingredients=drug.ingredients, classes=drug.classes)
    parts = [_exactly(name) or Concept(ingredients=(name.lower(),)) for name in concept.ingredients]
    ingredients = dict.fromkeys(name for part in parts for name in part.ingredients)
    classes = dict.fromkeys(name for part in parts for name in part.classes)
    return replace(concept, ingredients=tuple(ingredients), classes=tuple(classes))


def _exactly(name: str) -> Concept | None:
    return drug if (drug := identify(name)) and not drug.corrected else None


def _with_identity(held: Concept, drug: Concept | None) -> Concept:
    if held.ingredients or not drug:
        return held
    return replace(held, ingredients=drug.ingredients, classes=drug.classes)
