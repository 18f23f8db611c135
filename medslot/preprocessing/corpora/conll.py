"""Corpora in CoNLL files: a user's own, and the Chinese adverse drug reaction corpus."""

from collections import defaultdict
from pathlib import Path

from medslot.document import Document
from medslot.errors import FormatError
from medslot.formats.conll import SUFFIXES, read_conll
from medslot.preprocessing.corpora.corpus import Corpus, complete_splits
from medslot.preprocessing.corpora.sources import find, split_named_by

_SUFFIXES = (*SUFFIXES, ".tsv", ".txt")
_SPLIT_SUFFIXES = (".train", ".dev", ".valid", ".test", ".testa", ".testb", "")


def read_conll_corpus(path: Path) -> Corpus:
    """Read one file, or a folder of them whose names may say which split each is."""
    corpus = Corpus()
    if not path.is_dir():
        corpus.splits = complete_splits({None: list(read_conll(path, corpus.warnings))})
        return corpus
    found: dict[str | None, list[Document]] = defaultdict(list)
    for file in filter(Path.is_file, sorted(path.rglob("[!.]*"))):
        split = split_named_by(file, path)
        suffixes = _SUFFIXES + _SPLIT_SUFFIXES if split else _SUFFIXES
        if file.suffix.lower() not in suffixes or file.stem.upper() in ("README", "LICENSE", "LABELS"):
            corpus.warnings["files skipped: not named as CoNLL files are"] += 1
            continue
        for document in read_conll(file, corpus.warnings):
            document.id = (file.parent.relative_to(path) / document.id).as_posix()
            found[split].append(document)
    if not found:
        raise FormatError(f"{path} holds no CoNLL sentences. Give a file, or a folder with train.conll and the like.")
    corpus.splits = complete_splits(found)
    return corpus


def read_zh_adr(folder: Path) -> Corpus:
    """Only the dev and test files are open, so dev is split 9:1. `test_unseen` lacks the passages that it repeats."""
    corpus = Corpus()
    known, test = (list(read_conll(find(folder, f"example.{name}"), corpus.warnings)) for name in ("dev", "test"))
    texts = {document.text for document in known}
    corpus.splits = complete_splits({"train": known, "test": test})
    corpus.splits["test_unseen"] = [document for document in test if document.text not in texts]
    corpus.warnings["test passages that train or dev repeats"] = len(test) - len(corpus.splits["test_unseen"])
    return corpus
