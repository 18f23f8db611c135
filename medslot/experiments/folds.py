"""k-fold cross-validation: a data folder's labelled documents, dealt out again."""

from pathlib import Path

from medslot.document import Document
from medslot.errors import ConfigError
from medslot.formats.jsonl import read_documents, write_documents
from medslot.preprocessing.corpora.corpus import SPLITS, UNPAIRED, stable_hash

_ONE_IN_DEV = 10


def write_folds(data: Path, count: int, out: Path) -> list[Path]:
    """Write a data folder for each fold. Each document is tested once; a tenth of the others is the fold's dev set.

    No unlabelled file keeps a document of the same group as one in the fold's dev or test.
    """
    paths = [data / f"{split}.jsonl" for split in SPLITS]
    groups = _groups([document for path in paths if path.exists() for document in read_documents(path)])
    if len(groups) < max(count, 4):
        raise ConfigError(f"{data} has {len(groups)} independent documents, too few for {count} folds. Give fewer.")
    folders = [out / f"fold-{fold}" for fold in range(count)]
    for fold, folder in enumerate(folders):
        rest = [group for number, group in enumerate(groups) if number % count != fold]
        train = [group for number, group in enumerate(rest) if number % _ONE_IN_DEV]
        for split, chosen in zip(SPLITS, (train, rest[::_ONE_IN_DEV], groups[fold::count]), strict=True):
            write_documents(folder / f"{split}.jsonl", (document for group in chosen for document in group))
        held_out = {_group(group[0]) for group in rest[::_ONE_IN_DEV] + groups[fold::count]} - {""}
        for name in (f"{name}.jsonl" for name in UNPAIRED):
            if not (data / name).exists():
                (folder / name).unlink(missing_ok=True)
                continue
            write_documents(folder / name, (d for d in read_documents(data / name) if _group(d) not in held_out))
    return folders


def _groups(documents: list[Document]) -> list[list[Document]]:
    """Keep together the documents of one `meta.group`, or else the copies of one text, in an order set by a hash."""
    groups: dict[str, list[Document]] = {}
    ids: set[str] = set()
    for number, document in enumerate(documents):
        # Splits often number their documents each from 1.
        document.id += f"#{number}" if document.id in ids else ""
        ids.add(document.id)
        groups.setdefault(stable_hash(_group(document)), []).append(document)
    return [groups[key] for key in sorted(groups)]


def _group(document: Document) -> str:
    return str(document.meta.get("group", document.text))
