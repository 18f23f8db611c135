"""The text that the default model learns from. No dev or test split is among it, nor MTS-Dialog or ExECT."""

from dataclasses import dataclass
from pathlib import Path

from medslot.document import Document
from medslot.preprocessing.corpora.fetch import fetch
from medslot.preprocessing.corpora.markup import read_passages
from medslot.preprocessing.corpora.model_labelled import read_mtsamples, read_other_labelled
from medslot.preprocessing.corpora.open_notes import read_open_notes
from medslot.preprocessing.corpora.phee import read_phee

_WRITTEN = Path(__file__).parent / "written"
_FOLDERS = {
    "mtsamples": "mtsamples",
    "aci-bench": "unlabelled/aci_bench",
    "primock57": "unlabelled/primock57",
    "maccrobat": "maccrobat",
    "phee": "phee",
}


@dataclass(frozen=True, slots=True)
class TrainingNotes:
    labelled: list[Document]
    """Text that people wrote, model-labelled."""
    unlabelled: list[Document]
    """Text that people wrote, for the teacher to label."""
    written: list[Document]
    """Passages that a language model wrote and labelled, for the kinds that real notes seldom have."""
    dev: list[Document]


def read_sources(data: Path | None) -> TrainingNotes:
    """Read the corpora under `data`, or else download them."""
    folders = {name: data / folder if data else fetch(name) for name, folder in _FOLDERS.items()}
    notes = read_mtsamples(folders["mtsamples"]).splits
    other = read_other_labelled(folders["aci-bench"], folders["primock57"], folders["maccrobat"])
    known = {note.text for note in other}
    rest = [*read_open_notes(folders["aci-bench"], dialogues=True), *read_phee(folders["phee"]).splits["train"]]
    unlabelled = notes["unpaired_text"] + [Document(note.id, note.text) for note in rest if note.text not in known]
    written = [passage for path in sorted(_WRITTEN.glob("*.txt")) for passage in read_passages(path)]
    return TrainingNotes(notes["train"] + other, unlabelled, written, notes["dev"])
