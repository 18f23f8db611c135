"""The i2b2 2009 release in the split of Kocabiyikoglu et al.: human labels to test on, automatic ones to train on."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from medslot.document import Document
from medslot.errors import FormatError
from medslot.formats.i2b2 import to_document
from medslot.formats.i2b2_entries import NOTES, SUFFIX, TEST_GOLD, entry_files, note_files, read_entries
from medslot.formats.plain import read_note
from medslot.preprocessing.corpora.corpus import Corpus, split_by_share, unpair
from medslot.preprocessing.corpora.sources import find

Annotator = Callable[[Sequence[Document]], Iterable[Document]]

_EXPERT_GOLD = "training.ground.truth*"


def read_release(folder: Path, silver: Annotator | Path, unpaired: float = 0.0) -> Corpus:
    """Test is the community's gold. Dev is the experts' gold and a tenth of the unannotated notes; train is the rest.

    Those get their labels from `silver`: a function, or a folder of another system's entries. A share of them,
    `unpaired`, is set aside first.
    """
    warnings: Counter[str] = Counter()
    texts = {key: read_note(path) for key, path in note_files(_folder(folder, NOTES)).items() if key.isdigit()}
    test, expert = (_gold(_folder(folder, name), texts, warnings) for name in (TEST_GOLD, _EXPERT_GOLD))
    test_ids = {note.id for note in test}
    warnings["expert notes dropped: also in test"] = sum(note.id in test_ids for note in expert)
    expert = [note for note in expert if note.id not in test_ids]

    gold_texts = {note.text for note in (*test, *expert)}
    plain = [Document(key, text) for key, text in texts.items() if text not in gold_texts]
    warnings["notes dropped: copies of an annotated note"] = len(texts) - len(plain) - len(test) - len(expert)
    labelled = _from_entries(plain, silver, warnings) if isinstance(silver, Path) else list(silver(plain))
    for note in labelled:
        note.meta["labels"] = "silver"

    aside = split_by_share(labelled, {"unpaired": unpaired})
    splits = split_by_share(aside["train"], {"dev": 0.1})
    splits |= {"dev": expert + splits["dev"], "test": test}
    return Corpus(splits | unpair(aside["unpaired"]) if unpaired else splits, warnings)


def _folder(release: Path, name: str) -> Path:
    # The trailing slash passes over an archive of the same name.
    return find(release, f"{name}/")


def _gold(folder: Path, texts: Mapping[str, str], warnings: Counter[str]) -> list[Document]:
    notes = []
    for key, path in entry_files(folder).items():
        if key not in texts:
            raise FormatError(f"{path}: its note {key} is not in the release. Unpack the archive of all notes again.")
        notes.append(to_document(key, texts[key], read_entries(path), warnings))
        notes[-1].meta["labels"] = "gold"
    return notes


def _from_entries(notes: Sequence[Document], folder: Path, warnings: Counter[str]) -> list[Document]:
    """A note with no file is unannotated, not free of drugs, so it cannot be trained on."""
    files = entry_files(folder)
    labelled = [to_document(n.id, n.text, read_entries(files[n.id]), warnings) for n in notes if n.id in files]
    if not labelled:
        raise FormatError(f"{folder} has entries for none of the unannotated notes. Name each file <id>{SUFFIX}.")
    warnings["notes dropped: no silver entries"] = len(notes) - len(labelled)
    return labelled
