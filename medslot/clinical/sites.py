"""Where a product acts. Timolol drops are no antihypertensive, and stopping an ointment leaves the capsules."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from medslot.document import Medication, Step
from medslot.languages.drugs import identify
from medslot.languages.lexicon import read_data

SYSTEMIC = "systemic"
FLUSH = "flush"


def site_of(name: str, steps: Sequence[Step], following: str = "") -> str | None:
    """Return a local site, `SYSTEMIC`, or None if nothing says. `following` is the text after the name."""
    named, usual, is_absorbed = _by_name(name)
    if is_absorbed:
        return None
    if not named and (form := _form().match(following)):
        named = form.lastgroup
    if named == FLUSH:
        return named
    if any(step.dose_unit == "patch" for step in steps):
        return usual or SYSTEMIC
    if site := next((step.route for step in steps if step.route), named):
        # Eye drops are often called topical.
        return SYSTEMIC if site not in _facts()["forms"] else usual if usual and site == "topical" else site
    return SYSTEMIC if any(step.dose_unit in _facts()["systemic_units"] for step in steps) else usual


def by_site(mentions: list[Medication], text: str) -> list[tuple[str | None, list[Medication]]]:
    """Part a drug's local mentions from the others. One that names no site is local only if all that do are."""
    sites = [site_of(m.name.text, m.steps, text[m.name.end : m.name.end + 40]) for m in mentions]
    site = next(filter(is_local, sites), None)
    if not site:
        return [(SYSTEMIC if SYSTEMIC in sites else None, mentions)]
    others = (SYSTEMIC, None) if SYSTEMIC in sites or site == FLUSH else ()
    local = [mention for mention, own in zip(mentions, sites, strict=True) if own not in others]
    rest = [mention for mention, own in zip(mentions, sites, strict=True) if own in others]
    return [(SYSTEMIC, rest), (site, local)] if rest else [(site, local)]


def is_local(site: str | None) -> bool:
    return site not in (None, SYSTEMIC)


def classes_at(site: str | None, classes: Sequence[str]) -> list[str]:
    """Return the classes that an ingredient's product has at a site: "ophthalmic beta blocker"."""
    if not is_local(site):
        return list(classes)
    kept = [name for name in classes if name in _facts()["kept_classes"]]
    return kept + [f"{site} {name}" for name in classes if name in _facts()["sited_classes"]]


def local_classes() -> set[str]:
    return {name for site in _facts()["forms"] for name in classes_at(site, _facts()["sited_classes"])}


@lru_cache(maxsize=20_000)
def _by_name(name: str) -> tuple[str | None, str | None, bool]:
    """Return the site that a name states, the one that it nearly always means, and whether the skin absorbs it."""
    concept = identify(name)
    is_absorbed = bool(concept and not set(concept.classes).isdisjoint(_facts()["absorbed"]))
    form = _form().search(f" {name}")
    usual = _usual().search(" ".join([name, *((*concept.ingredients, *concept.classes[:1]) if concept else ())]))
    return form and form.lastgroup, usual and usual.lastgroup, is_absorbed


@cache
def _form() -> re.Pattern[str]:
    """A strength may stand between a name and its form."""
    return re.compile(rf" (?:[\d.]+ ?% )?{_any_of('forms')}", re.IGNORECASE)


@cache
def _usual() -> re.Pattern[str]:
    return re.compile(rf"\b{_any_of('names')}", re.IGNORECASE)


def _any_of(key: str) -> str:
    sites = (f"(?P<{site}>{'|'.join(words)})" for site, words in _facts()[key].items())
    return rf"(?:{'|'.join(sites)})\b"


@cache
def _facts() -> dict[str, Any]:
    return read_data("local_use")
