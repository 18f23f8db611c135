"""The regime of Kocabiyikoglu et al. on open notes: medication sentences, labelled by a program."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, filterfalse, islice

from medslot.document import NAME, SLOT_LABELS, Document
from medslot.preprocessing.corpora.corpus import Corpus, split_by_share, unpair
from medslot.preprocessing.corpora.i2b2 import Annotator
from medslot.preprocessing.mention_replacement import MentionReplacer
from medslot.preprocessing.segments import Segmenter, renumbered
from medslot.preprocessing.targets import slots_of
from medslot.preprocessing.tokens import regex_tokens
from medslot.preprocessing.written_sentences import written_sentences

PAPER_SENTENCES = 22_907
PAPER_UNPAIRED = 0.16
_WRITTEN_SHARE = 0.25
# A few sentences have only so many variants, so the drawing needs an end.
_DRAWS_PER_SENTENCE = 10


def medication_sentences(notes: Iterable[Document]) -> list[Document]:
    """Return the sentences that name a drug, with the paper's six slots. `meta.group` is their note."""
    return list(filter(_names_a_drug, _sentences(notes)))


def _sentences(notes: Iterable[Document]) -> Iterator[Document]:
    for note in notes:
        segments = Segmenter(regex_tokens, max_tokens=len(note.text)).split_labelled(note)
        for number, segment in enumerate(segments, start=1):
            found = segment.gold.entities
            kept = [index for index, entity in enumerate(found) if entity.label in SLOT_LABELS]
            entities = [replace(found[index], score=None) for index in kept]
            relations = renumbered(segment.gold.relations, {old: new for new, old in enumerate(kept)})
            slots, meta = slots_of(entities, relations), {"group": note.meta.get("group", note.id)}
            yield Document(f"{note.id}#{number}", segment.text, entities, relations, slots, meta=meta)


def _names_a_drug(sentence: Document) -> bool:
    return any(entity.label == NAME for entity in sentence.entities)


def keep_medication_sentences(corpus: Corpus, annotate: Annotator) -> None:
    """Cut a corpus down to its medication sentences. Those of unpaired text are where `annotate` finds a drug.

    The other sentences of train and of the unpaired text become background text.
    """
    splits = corpus.splits
    train, text = (list(_sentences(notes)) for notes in (splits["train"], annotate(splits.get("unpaired_text", []))))
    splits |= {name: medication_sentences(splits[name]) for name in ("dev", "test")}
    splits["train"] = list(filter(_names_a_drug, train))
    splits["background_text"] = [Document(s.id, s.text, meta=s.meta) for s in filterfalse(_names_a_drug, train + text)]
    if "unpaired_text" in splits:
        splits["unpaired_text"] = [Document(sentence.id, sentence.text) for sentence in filter(_names_a_drug, text)]
        groups = ((d.id, [slot for slot in d.slots if slot.label in SLOT_LABELS]) for d in splits["unpaired_slots"])
        splits["unpaired_slots"] = [
            Document(key, slots=slots) for key, slots in groups if slots and slots[0].label == NAME
        ]


def relabel(corpus: Corpus, annotate: Annotator, unpaired: float) -> None:
    """Put silver labels on the notes outside dev and test, in place of their own, and set a share aside as unpaired."""
    notes = [Document(note.id, note.text) for name in ("train", "unpaired_text") for note in corpus.splits[name]]
    shares = split_by_share(list(annotate(notes)), {"unpaired": unpaired})
    corpus.splits |= {"train": shares["train"], **unpair(shares["unpaired"])}


def fill_up(corpus: Corpus, size: int, rows: Sequence[Document]) -> None:
    """Bring train to `size` distinct sentences: a quarter of the new ones from `rows`, the rest by mention replacement.

    No sentence of dev or test stays in train or in any unlabelled text. The rows also become unpaired slots.
    """
    seen = {sentence.text for name in ("dev", "test") for sentence in corpus.splits[name]}

    def unseen(sentences: Iterable[Document]) -> Iterator[Document]:
        for sentence in sentences:
            if sentence.text not in seen:
                seen.add(sentence.text)
                yield sentence

    def take(sentences: Iterator[Document], count: int) -> list[Document]:
        return list(islice(unseen(islice(sentences, _DRAWS_PER_SENTENCE * count)), count))

    real, text = (list(unseen(corpus.splits[name])) for name in ("train", "unpaired_text"))
    rng, lacking = random.Random(0), max(0, size - len(real))
    written = take(written_sentences(rows, rng), int(lacking * _WRITTEN_SHARE))
    replaced = take(_replaced(real, rng), lacking - len(written))
    corpus.splits |= {"train": real + replaced + written, "unpaired_text": text}
    corpus.splits["background_text"] = list(unseen(corpus.splits["background_text"]))
    corpus.splits["unpaired_slots"] += [replace(row, id=f"row-{n}") for n, row in enumerate(rows, start=1)]
    corpus.steps = {
        "training sentences are from notes": len(real),
        "are made from those by mention replacement": len(replaced),
        "are written from prescription rows": len(written),
    }


def _replaced(sentences: Sequence[Document], rng: random.Random) -> Iterator[Document]:
    replacer = MentionReplacer(slot for sentence in sentences for slot in sentence.slots)
    for number, sentence in enumerate(cycle(sentences), start=1):
        text, entities = replacer.swap_text(sentence.text, sentence.entities, rng)
        slots = slots_of(entities, sentence.relations)
        yield replace(
            sentence, id=f"{sentence.id}~{number}", text=text, entities=entities, slots=slots, meta=dict(sentence.meta)
        )
