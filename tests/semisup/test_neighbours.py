from dataclasses import replace

import pytest
import torch

from medslot.document import Document
from medslot.formats.jsonl import write_documents
from medslot.models.base import Run
from medslot.models.data import TrainingData, read_training_data
from medslot.models.pretraining.texts import texts_of
from medslot.models.registry import create_model
from medslot.models.seq2seq.examples import Sources
from tests.model_suite import toy_documents, write_toy_data
from tests.models.tiny_generators import TINY

DRUGS, PEOPLE = ["qwx", "zorb"], ["kvetch", "hulm"]
SENTENCES = [f"Give {drug} 5 mg daily ." for drug in DRUGS] + [f"and {name} feels well today ." for name in PEOPLE]
DATA = TrainingData(
    toy_documents(16),
    unpaired_text=[Document("text", "She feels well today and she feels well today .")],
    background_text=[Document(str(number), text) for number, text in enumerate(SENTENCES * 16)],
)


def trained(data=DATA, run=None, **settings):
    # One update at this rate leaves the vectors as the first stage made them.
    sizes = {**TINY, "tokenizer": "regex", "epochs": 1, "learning_rate": 1e-9, "neighbour_epochs": 30, "delta": 0}
    model = create_model("joint-notes", sizes | settings)
    model.fit(data, run or Run())
    return model


def vectors(model):
    (segment,) = model.segmenter.split(" ".join(DRUGS + PEOPLE))
    sources = Sources.collate([model.nlu.encode(segment)], 0, model.device)
    return model.nlu.network.architecture.source_vectors(sources)[0, :4].detach()


def test_words_that_only_the_background_holds_come_near_those_of_their_kind():
    def margin(model):
        near = torch.cosine_similarity(vectors(model)[:, None], vectors(model)[None], dim=2)
        return min(near[0, 1], near[2, 3]) - near[:2, 2:].max()

    assert margin(trained()) > 0.4 > margin(trained(replace(DATA, background_text=[])))


def test_with_no_gamma_no_text_plays_a_part():
    assert vectors(trained(gamma=0)).equal(vectors(trained(TrainingData(DATA.train), gamma=0, neighbour_epochs=0)))


def test_a_resumed_run_does_not_repeat_the_first_stage_and_ends_the_same(tmp_path, monkeypatch):
    def interrupt(row):
        raise KeyboardInterrupt

    settings = {"neighbour_epochs": 2, "epochs": 2, "learning_rate": 0.01}
    with pytest.raises(KeyboardInterrupt):
        trained(run=Run(tmp_path, interrupt), **settings)
    whole = trained(**settings)
    monkeypatch.setattr("medslot.semisup.joint.neighbours._NeighbourGuesser.loss", None)
    assert vectors(trained(run=Run(tmp_path), **settings)).equal(vectors(whole))


def test_background_text_is_pretrained_on_and_stays_when_another_folder_gives_unpaired_data(tmp_path):
    own, other = (write_toy_data(tmp_path / name) for name in ("own", "other"))
    write_documents(own / "background_text.jsonl", [Document("1", "Sleeps well.")])
    for unpaired in (None, other, own):
        data = read_training_data(own, unpaired)
        assert len(data.background_text) == 1 and "Sleeps well." in texts_of(data)


def test_background_text_counts_as_data_only_when_there_is_some():
    assert DATA.digest() != replace(DATA, background_text=[]).digest()
    # Stored studies hold this digest of a folder with no documents.
    assert TrainingData().digest() == "2fe96108dc8fc4463b08eafd5f87e97f3add229fc085f0aa733fd432afbd0d04"
