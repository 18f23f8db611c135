"""From a corpus, as it is published, to a data folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name

from medslot.clinical.records import build_records
from medslot.document import Document
from medslot.errors import ConfigError, FormatError, suggest
from medslot.files import check_output
from medslot.formats.columns import Columns
from medslot.models.registry import create_model
from medslot.preprocessing.corpora import CORPORA, READERS
from medslot.preprocessing.corpora.corpus import Corpus, keep_labels, rename_labels, write_corpus
from medslot.preprocessing.corpora.fetch import cached, catalogue
from medslot.preprocessing.corpora.i2b2 import read_release
from medslot.preprocessing.corpora.raw_records import read_records
from medslot.preprocessing.corpora.silver import (
    PAPER_SENTENCES,
    PAPER_UNPAIRED,
    fill_up,
    keep_medication_sentences,
    relabel,
)
from medslot.preprocessing.dictionary import Dictionary, label_records, word_lists

Paths = Sequence[str | Path] | str | Path

_RULES = "rules"
_SILVER_NOTES = f"mtsamples --silver {_RULES}"


def prepare(
    corpus: str,
    path: Path | None,
    out: Path,
    *,
    labelled: float | None = None,
    rename: Mapping[str, str] | None = None,
    silver: str | Path | None = None,
    unpaired: float | None = None,
    medication_sentences: bool = False,
    sentences: int | None = None,
    rows: Paths = (),
    words: Paths = (),
    text_column: str | None = None,
    id_column: str | None = None,
    force: bool = False,
) -> Corpus:
    """Write the data folder, and return what it holds."""
    if corpus not in CORPORA:
        raise ConfigError(f"'{corpus}' is not a corpus. {suggest(corpus, CORPORA)}")
    rows, words = _listed(rows), _listed(words)
    entries = Path(silver) if silver and silver != _RULES else None
    is_silver = corpus == "mtsamples" and bool(silver)
    form = _SILVER_NOTES if is_silver else corpus
    if is_silver and entries:
        raise ConfigError("Only our rules can label MTSamples. Write --silver rules.")
    _only_for(
        ["i2b2", _SILVER_NOTES],
        form,
        silver=silver,
        unpaired=unpaired,
        medication_sentences=medication_sentences or None,
    )
    _only_for([_SILVER_NOTES], form, sentences=sentences, rows=rows or None)
    _only_for(["dictionary"], form, words=words or None, text_column=text_column, id_column=id_column)
    if not 0 <= (unpaired or 0) < 1:
        raise ConfigError(f"The unpaired share is {unpaired}. Give a fraction from 0 to below 1, such as 0.2.")
    source = _source(corpus, path)
    check_output(out, filter(None, (source, entries, *map(Path, rows))), force=force)
    prescriptions = [row for folder in rows for row in _prescriptions(Path(folder))]

    if corpus == "i2b2":
        result = read_release(source, entries or _label_by_rules, unpaired or 0.0)
    elif corpus == "dictionary":
        result = _label_by_dictionary(source, words, text_column, id_column)
    else:
        result = _read(corpus, source)
    if not any(result.splits.values()) and not any(result.steps.values()):
        raise FormatError(f"{source} holds no documents. Check the path, and that the files are complete.")
    if is_silver:
        relabel(result, _label_by_rules, PAPER_UNPAIRED if unpaired is None else unpaired)
    if is_silver or medication_sentences:
        keep_medication_sentences(result, _label_by_rules)
    else:
        for document in result.splits.get("test", ()):
            document.meta["corpus"] = corpus  # Tells `benchmark` which official scorer applies.
    if labelled is not None:
        _thin_labels(result, labelled, corpus)
    if is_silver:
        # After the thinning, or the new sentences would bring back the labels that it took away.
        fill_up(result, round(PAPER_SENTENCES * (labelled or 1)) if sentences is None else sentences, prescriptions)
    if rename:
        result.splits = rename_labels(result.splits, rename)
    write_corpus(result, out)
    return result


def _listed(paths: Paths) -> list[str]:
    return [str(paths)] if isinstance(paths, str | Path) else list(map(str, paths))


def _only_for(owners: list[str], form: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None and form not in owners:
            commands = " and ".join(f"'prepare {owner}'" for owner in owners)
            raise ConfigError(f"--{name.replace('_', '-')} is an option of {commands} alone. Leave it out.")


def _read(corpus: str, source: Path) -> Corpus:
    return resolve_name(f"medslot.preprocessing.corpora.{READERS[corpus]}")(source)


def _prescriptions(folder: Path) -> list[Document]:
    return _read("mimic", _source("mimic", folder)).splits["unpaired_slots"]


def _source(corpus: str, path: Path | None) -> Path:
    if path is None and corpus not in catalogue():
        raise ConfigError(f"{corpus} has no open download. Give your copy: medslot prepare {corpus} PATH --out DIR")
    if path and not path.exists():
        raise FormatError(f"{path}: no such file or folder. Give the path of the unpacked corpus.")
    return path or cached(corpus)


def _label_by_rules(notes: Sequence[Document]) -> list[Document]:
    return [build_records(note) for note in create_model("rules").predict(notes)]


def _label_by_dictionary(source: Path, words: Sequence[str], text_column: str | None, id_column: str | None) -> Corpus:
    dictionary = Dictionary.read(word_lists(list(words)))
    return label_records(read_records(source, Columns(text_column, id_column)), dictionary)


def _thin_labels(result: Corpus, fraction: float, corpus: str) -> None:
    if "train" not in result.splits:
        raise ConfigError(f"{corpus} has no labels to thin out. Leave out --labelled.")
    kept = keep_labels(result.splits["train"], result.splits["dev"], fraction)
    for name in ("unpaired_text", "unpaired_slots"):
        kept[name] = result.splits.get(name, []) + kept[name]
    result.splits |= kept
