"""A cache that is asked for a whole text's pieces at once, in a fraction of the time of an `lru_cache`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

Value = TypeVar("Value")

# A few hundred notes fill both generations, so memory does not grow with the length of a run.
_GENERATION = 10_000


class Memo(Generic[Value]):
    """Keeps the values of the pieces that were lately asked for. `compute` is given all the others in one call.

    A full generation is set aside and never emptied, so threads need no lock.
    """

    def __init__(self, compute: Callable[[list[str]], Iterable[Value]], generation: int = _GENERATION) -> None:
        self._compute, self._generation = compute, generation
        self._recent: dict[str, Value] = {}
        self._older: dict[str, Value] = {}

    def __call__(self, pieces: Sequence[str]) -> Iterator[Value]:
        if len(self._recent) >= self._generation:
            self._older, self._recent = self._recent, {}
        recent, older = self._recent, self._older
        if missing := set(pieces).difference(recent):
            new = list(missing.difference(older))
            recent.update((piece, older[piece]) for piece in missing.difference(new))
            recent.update(zip(new, self._compute(new) if new else (), strict=True))
        return map(recent.__getitem__, pieces)
