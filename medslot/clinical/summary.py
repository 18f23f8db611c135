"""A note's medication list: one entry for each drug, with its last status, and the allergies apart."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from medslot.clinical.concepts.names import Words, fold, knowledge, normalise, shortenings
from medslot.document import Document, Medication, Span, Step
from medslot.languages.drugs import identify

# How many products of one drug a mention is compared with. Real notes have two or three.
_MOST_PRODUCTS = 8
_REGIMEN = ("dose_low", "dose_high", "dose_unit", "route", "per_day_low", "per_day_high", "days")


@dataclass(slots=True)
class _Entry:
    """The mentions of one product. `qualifiers` are its salt and release: tartrate, succinate, XL."""

    qualifiers: frozenset[str]
    mentions: list[Medication]
    has_dose: bool = False


def summarize(document: Document) -> Document:
    """Return the document with its medication list as its `medications`. Entities and relations stay as they are."""
    mentions = sorted(document.medications, key=lambda medication: medication.name.start)
    aliases = _aliases(mentions, document.text)
    taken = _group((mention for mention in mentions if mention.status != "allergy"), aliases)
    allergies = _group((mention for mention in mentions if mention.status == "allergy"), aliases)
    return replace(document, medications=[_merge(entry.mentions) for entry in (*taken, *allergies)])


def _identity(mention: Medication) -> tuple[Words, frozenset[str]]:
    """Return a mention's drug, the same for its brand and its synonyms, and the qualifiers of its name."""
    known = knowledge()
    words = normalise(mention.name.text) or (mention.name.text,)
    qualifiers = frozenset(words) & (known.salts | known.releases)
    concept = mention.concept or identify(mention.name.text)
    drug = normalise(" ".join(concept.ingredients)) if concept else ()
    drug = drug or [words, *shortenings(words)][-1]
    return tuple(sorted(drug)), qualifiers - set(drug)


def _aliases(mentions: list[Medication], text: str) -> dict[Words, Words]:
    """In "bumetanide (Bumex) 1 mg", two names that share a dose are one drug."""
    return {
        _identity(second)[0]: _identity(first)[0]
        for first, second in pairwise(mentions)
        if first.dose
        and second.dose[:1] == first.dose[:1]
        and text[first.name.end : second.name.start].strip() == "("
        and text[second.name.end : second.name.end + 1] == ")"
    }


def _group(mentions: Iterable[Medication], aliases: dict[Words, Words]) -> list[_Entry]:
    entries: list[_Entry] = []
    by_drug: dict[Words, list[_Entry]] = {}
    for mention in mentions:
        drug, qualifiers = _identity(mention)
        products = by_drug.setdefault(aliases.get(drug, drug), [])
        fitting = [entry for entry in products[-_MOST_PRODUCTS:] if _is_same_product(entry, mention, qualifiers)]
        # A bare "metoprolol" means the product that was named last.
        entry = max(
            fitting, key=lambda entry: (entry.qualifiers == qualifiers, entry.mentions[-1].name.start), default=None
        )
        if entry is None:
            entry = _Entry(qualifiers, [])
            products.append(entry)
            entries.append(entry)
        entry.mentions.append(mention)
        entry.qualifiers |= qualifiers
        entry.has_dose |= bool(mention.dose)
    return entries


def _is_same_product(entry: _Entry, mention: Medication, qualifiers: frozenset[str]) -> bool:
    """Tartrate is not succinate, and "oxycodone ER 20 mg" is taken beside "oxycodone 5 mg", not in its place."""
    if not (qualifiers <= entry.qualifiers or entry.qualifiers <= qualifiers):
        return False
    has_other_release = bool((qualifiers ^ entry.qualifiers) & knowledge().releases)
    shares_dose = mention.dose[:1] == entry.mentions[-1].dose[:1]
    return not (has_other_release and entry.has_dose and mention.dose and not shares_dose)


def _merge(mentions: list[Medication]) -> Medication:
    """Take the regimen whole from one mention: a dose from one and a frequency from another was never prescribed."""
    status = mentions[-1].status
    # The dose of a course that was stopped, refused or only considered is not that of the drug now taken.
    current = [mention for mention in mentions if mention.status in (status, "active", "held")]
    chosen = current[0]
    for mention in current[1:]:
        if (mention.steps or mention.dose) and not _only_repeats(mention, chosen):
            chosen = mention
    return replace(
        chosen,
        status=status,
        reason=_distinct(span for mention in mentions for span in mention.reason),
        adverse_event=_distinct(span for mention in mentions for span in mention.adverse_event),
        concept=chosen.concept or next((mention.concept for mention in mentions if mention.concept), None),
    )


def _only_repeats(later: Medication, earlier: Medication) -> bool:
    """Tell whether a later mention says less than an earlier one, and nothing against it."""
    if len(later.steps) != 1 or len(earlier.steps) != 1 or (later.dose and later.steps[0].dose_low is None):
        return False
    new, old = later.steps[0], earlier.steps[0]
    return old.as_needed >= new.as_needed and all(_agrees(new, old, key) for key in _REGIMEN)


def _agrees(new: Step, old: Step, key: str) -> bool:
    # "Complete 7 days of cefalexin" adds a length, and must not cost the list its dose.
    return getattr(new, key) in (None, getattr(old, key)) or (key in ("days", "route") and _adds_only(new, old, key))


def _adds_only(new: Step, old: Step, key: str) -> bool:
    return getattr(old, key) is None and new.dose_low is None and old.dose_low is not None


def _distinct(spans: Iterable[Span]) -> list[Span]:
    by_text: dict[str, Span] = {}
    for span in spans:
        by_text.setdefault(fold(span.text), span)
    return list(by_text.values())
