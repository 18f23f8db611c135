"""Where a product acts. Timolol drops are no antihypertensive, and stopping an ointment leaves the capsules."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from medslot.document import Concept, Medication, Step
from medslot.languages.drugs import identify
from medslot.languages.lexicon import read_data

SYSTEMIC = "systemic"
FLUSH = "flush"
_AIRWAYS = frozenset(["nasal", "inhaled"])


def site_of(name: str, steps: Sequence[Step], following: str = "") -> str | None:
    """Return a local site, `SYSTEMIC`, or None if nothing says. `following` is the text after the name."""
    drug, usual, sites = _by_name(name)
    if not sites:
        return None
    form = _form().search(f" {name}") or _form().match(following)
    named = form.lastgroup if form and form.lastgroup in sites else None
    if named == FLUSH:
        return named
    if usual in _AIRWAYS or any(step.dose_unit == "patch" for step in steps):
        return usual or SYSTEMIC
    if site := next((step.route for step in steps if step.route), named):
        # Eye drops are often called topical.
        return SYSTEMIC if site not in sites else usual if usual and site == "topical" else site
    is_systemic = drug not in _facts()["nebulized"] and any(s.dose_unit in _facts()["systemic_units"] for s in steps)
    return SYSTEMIC if is_systemic else usual


def by_site(mentions: list[Medication], text: str) -> list[tuple[str | None, list[Medication]]]:
    """Part a drug's mentions by their site. One that names none is local only if all that do name the same."""
    sites = [site_of(m.name.text, m.steps, text[m.name.end : m.name.end + 40]) for m in mentions]
    for at in (at for at, mention in enumerate(mentions) if at and mention.same_as is not None):
        sites[at - 1] = sites[at] = max(sites[at - 1], sites[at], key=lambda site: (is_local(site), bool(site)))
    stated = set(filter(None, sites))
    unstated = SYSTEMIC if {SYSTEMIC, FLUSH} & stated else min(stated) if len(stated) == 1 else None
    groups: dict[str | None, list[Medication]] = {}
    for mention, site in zip(mentions, sites, strict=True):
        groups.setdefault(site or unstated, []).append(mention)
    return sorted(groups.items(), key=lambda group: is_local(group[0]))


def is_local(site: str | None) -> bool:
    return site not in (None, SYSTEMIC)


def local_site(site: str | None) -> str:
    """Return what tells a drug's products apart: a local site, or nothing."""
    return "" if site is None or site == SYSTEMIC else site


def may_mean(class_site: str | None, site: str | None) -> bool:
    """Tell whether a class at one site covers a product at another. A plain "steroid" may be inhaled, but no cream."""
    return local_site(class_site) == local_site(site) or (site in _AIRWAYS and not is_local(class_site))


def classes_at(site: str | None, classes: Sequence[str]) -> list[str]:
    """Return the classes that an ingredient's product has at a site: "ophthalmic beta blocker"."""
    if not is_local(site) or site in _AIRWAYS:
        return list(classes)
    kept = [name for name in classes if name in _facts()["kept_classes"]]
    return kept + [f"{site} {name}" for name in classes if name in _facts()["sited_classes"]]


def local_classes() -> set[str]:
    return {
        name for site in _facts()["forms"].keys() - _AIRWAYS for name in classes_at(site, _facts()["sited_classes"])
    }


@lru_cache(maxsize=20_000)
def _by_name(name: str) -> tuple[str | None, str | None, frozenset[str]]:
    """Return a name's drug, the site that it nearly always means, and the sites at which it stays local."""
    concept = identify(name) or Concept()
    usual = _usual().search(" ".join([name, *concept.ingredients, *concept.classes[:1]]))
    sites = frozenset(_facts()["forms"] if set(concept.classes).isdisjoint(_facts()["absorbed"]) else ())
    return (
        concept.name,
        usual and usual.lastgroup,
        sites if concept.name in _facts()["airway_drugs"] else sites - _AIRWAYS,
    )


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
