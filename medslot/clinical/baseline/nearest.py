"""Each attribute goes to the nearest drug, or to none."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from medslot.clinical.baseline.items import Item
from medslot.document import ATTRIBUTE_LABELS, NAME, Relation

_PROBLEMS = ("reason", "adverse_event")
_MOST_WORDS = 8
_RUNS_AHEAD = 5
_NEXT_SENTENCE = 4


def link(text: str, sentences: Sequence[Sequence[Item]]) -> list[Relation]:
    """Return the relations of a note. Both names in "Zestril (lisinopril) 10 mg" get the attributes."""
    links, carried, reached = [], None, 0
    waiting: list[Item] = []
    for row in sentences:
        names = [item for item in row if item.kind == NAME]
        is_next = row[0].start - reached <= _NEXT_SENTENCE and text.count("\n", reached, row[0].start) < 2
        # A sentence with no drug may go on about the only drug before it, or give the next drug's reason.
        carried = carried if is_next and not names else None
        pairs = list(_owners(row, carried))
        pairs += [(name, reason) for name in names[:1] for reason in waiting if is_next]
        aliases = {
            one: other
            for first, second in pairwise(names)
            if text[first.end : second.start].strip() == "("
            for one, other in ((first, second), (second, first))
        }
        pairs += [(aliases[name], attribute) for name, attribute in pairs if name in aliases]
        links += [Relation(attribute.kind, name.entity, attribute.entity) for name, attribute in pairs]
        waiting = [] if names or pairs else [item for item in row if item.kind == "reason"]
        carried, reached = names[0] if len(names) == 1 else carried if pairs else None, row[-1].end
    return links


def _owners(row: Sequence[Item], carried: Item | None) -> Iterator[tuple[Item, Item]]:
    """Walk the runs of attributes. `gap` and `lead` are the kinds of item since the last drug and up to the next."""
    runs = [list(run) for _, run in groupby(row, lambda item: (item.kind in ATTRIBUTE_LABELS, item.kind == NAME))]
    drug, has_regimen = carried, False
    gap = ["joiner"] if carried else []
    for place, run in enumerate(runs):
        if run[0].kind == NAME:
            drug, gap, has_regimen = run[-1], [], False
            continue
        if run[0].kind not in ATTRIBUTE_LABELS:
            gap += [item.kind for item in run]
            continue
        after = [item for later in runs[place + 1 : place + _RUNS_AHEAD] for item in later]
        following = next((item for item in after if item.kind == NAME), None)
        lead = [item.kind for item in takewhile(lambda item: item.kind != NAME, after)]
        if following and _looks_ahead(run, gap, lead, is_first=drug is None):
            yield from ((following, attribute) for attribute in run)
        elif run[0].kind not in _PROBLEMS and _may_be_anothers(run, gap, lead, has_regimen=has_regimen):
            drug = None
        elif drug and (run[0].kind != "reason" or drug is not carried or has_regimen):
            yield from ((drug, attribute) for attribute in run)
            gap, has_regimen = [], has_regimen or run[0].kind not in _PROBLEMS


def _looks_ahead(run: list[Item], gap: list[str], lead: list[str], *, is_first: bool) -> bool:
    """As in "..., gout on allopurinol", "5 mg of amlodipine" and "..., 4 mg IV morphine"."""
    if run[0].kind in _PROBLEMS:
        return is_first or ("joiner" in gap and "joiner" not in lead)
    if lead:
        return lead[0] == "of" and len(lead) <= 3 and "joiner" not in lead
    return is_first or not set(gap) <= {"(", ")"}


def _may_be_anothers(run: list[Item], gap: list[str], lead: list[str], *, has_regimen: bool) -> bool:
    """An unknown word beside a regimen may be a drug that the model missed."""
    before = gap if has_regimen else gap[gap.index("joiner") :] if "joiner" in gap else []
    after = [kind for kind in lead if kind != "of"][:1] if "joiner" in gap and run[-1].kind == "dose" else []
    return "word" in before + after or len(gap) > _MOST_WORDS
