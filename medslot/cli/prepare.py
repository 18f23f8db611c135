"""`medslot prepare`."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated

import typer

from medslot.errors import ConfigError, FormatError, suggest
from medslot.files import check_output

if TYPE_CHECKING:
    from medslot.document import Document
    from medslot.preprocessing.corpora.corpus import Corpus

_READERS = {
    "mtsamples": "model_labelled:read_mtsamples",
    "exect": "exect:read_exect",
    "phee": "phee:read_phee",
    "maccrobat": "maccrobat:read_maccrobat",
    "mimic": "mimic.pairing:read_mimic",
    "n2c2": "brat:read_n2c2",
    "pharmaconer": "brat:read_pharmaconer",
    "zh-adr": "conll:read_zh_adr",
    "ade": "ade:read_ade",
    "rdrs": "russian:read_rdrs",
    "rudrec": "russian:read_rudrec",
    "brat": "brat:read_brat_corpus",
    "conll": "conll:read_conll_corpus",
    **dict.fromkeys(("mimic3-demo", "mimic4-demo"), "mimic.pairing:read_mimic"),
    **dict.fromkeys(("aci-bench", "mts-dialog", "primock57"), "open_notes:read_open_corpus"),
}
_CORPORA = ("i2b2", *_READERS, "dictionary")


def prepare(
    corpus: Annotated[str, typer.Argument(help=f"One of {', '.join(_CORPORA)}.")],
    out: Annotated[Path, typer.Option(help="The data folder to write.")],
    path: Annotated[Path | None, typer.Argument(help="Where the corpus is. By default, where fetch put it.")] = None,
    labelled: Annotated[
        float | None, typer.Option(help="Keep this fraction of the labels; the rest of train becomes unpaired data.")
    ] = None,
    rename: Annotated[list[str] | None, typer.Option(help="OLD=NEW gives a label another name. Repeatable.")] = None,
    silver: Annotated[
        Path | None, typer.Option(help="i2b2: another system's entries, to train on in place of our rules'.")
    ] = None,
    unpaired: Annotated[
        float | None, typer.Option(help="i2b2: set this fraction of the unannotated notes aside as unpaired data.")
    ] = None,
    words: Annotated[
        list[str] | None, typer.Option(help="dictionary: LABEL=FILE, or a folder of LABEL.txt lists. Repeatable.")
    ] = None,
    text_column: Annotated[str | None, typer.Option(help="dictionary: the column that holds the text.")] = None,
    id_column: Annotated[str | None, typer.Option(help="dictionary: the column that holds the id.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the data files that are in --out.")] = False,
) -> None:
    """Turn a corpus into a data folder, and print what it holds and what was dropped."""
    from medslot.preprocessing.corpora.corpus import rename_labels, write_corpus
    from medslot.preprocessing.corpora.summary import summarise

    if corpus not in _CORPORA:
        raise ConfigError(f"'{corpus}' is not a corpus. {suggest(corpus, _CORPORA)}")
    _only_for("i2b2", corpus, silver=silver, unpaired=unpaired)
    _only_for("dictionary", corpus, words=words or None, text_column=text_column, id_column=id_column)
    names = _new_names(rename or [])
    source = _source(corpus, path)
    check_output(out, filter(None, (source, silver)), force=force)

    if corpus == "i2b2":
        from medslot.preprocessing.corpora.i2b2 import read_release

        result = read_release(source, silver or _label_by_rules, unpaired or 0.0)
    elif corpus == "dictionary":
        result = _label_by_dictionary(source, words or [], text_column, id_column)
    else:
        result = resolve_name(f"medslot.preprocessing.corpora.{_READERS[corpus]}")(source)
    if not any(result.splits.values()) and not any(result.steps.values()):
        raise FormatError(f"{source} holds no documents. Check the path, and that the files are complete.")
    if names:
        result.splits = rename_labels(result.splits, names)
    if labelled is not None:
        _thin_labels(result, labelled, corpus)
    for document in result.splits.get("test", ()):
        document.meta["corpus"] = corpus  # Tells `benchmark` which official scorer applies.
    write_corpus(result, out)
    print(summarise(result))


def _only_for(owner: str, corpus: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None and corpus != owner:
            raise ConfigError(f"--{name.replace('_', '-')} is an option of 'prepare {owner}' alone. Leave it out.")


def _new_names(arguments: list[str]) -> dict[str, str]:
    parts = [argument.partition("=") for argument in arguments]
    if not all(old and new for old, _, new in parts):
        raise ConfigError("--rename takes OLD=NEW, such as Drug=name.")
    return {old: new for old, _, new in parts}


def _source(corpus: str, path: Path | None) -> Path:
    from medslot.preprocessing.corpora.fetch import cached, catalogue

    if path is None and corpus not in catalogue():
        raise ConfigError(f"{corpus} has no open download. Give your copy: medslot prepare {corpus} PATH --out DIR")
    if path and not path.exists():
        raise FormatError(f"{path}: no such file or folder. Give the path of the unpacked corpus.")
    return path or cached(corpus)


def _label_by_rules(notes: Sequence["Document"]) -> list["Document"]:
    from medslot.clinical.records import build_records
    from medslot.models.registry import create_model

    return [build_records(note) for note in create_model("rules").predict(notes)]


def _label_by_dictionary(source: Path, words: list[str], text_column: str | None, id_column: str | None) -> "Corpus":
    from medslot.formats.columns import Columns
    from medslot.preprocessing.corpora.raw_records import read_records
    from medslot.preprocessing.dictionary import Dictionary, label_records, word_lists

    dictionary = Dictionary.read(word_lists(words))
    return label_records(read_records(source, Columns(text_column, id_column)), dictionary)


def _thin_labels(result: "Corpus", fraction: float, corpus: str) -> None:
    from medslot.preprocessing.corpora.corpus import keep_labels

    if "train" not in result.splits:
        raise ConfigError(f"{corpus} has no labels to thin out. Leave out --labelled.")
    kept = keep_labels(result.splits["train"], result.splits["dev"], fraction)
    for name in ("unpaired_text", "unpaired_slots"):
        kept[name] = result.splits.get(name, []) + kept[name]
    result.splits |= kept
