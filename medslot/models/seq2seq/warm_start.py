"""Starting from the vocabulary and weights of a trained generator."""

from collections.abc import Sequence

from medslot.errors import ConfigError
from medslot.models.folder import load_model
from medslot.models.seq2seq.config import Seq2SeqConfig
from medslot.models.seq2seq.translator import Translator

_SHARED_SETTINGS = ("subwords", "lowercase", "tokenizer", "heads")


def load_donor(config: Seq2SeqConfig, labels: Sequence[str]) -> Translator:
    """Return the network in `config.warm_start`, if it reads the same tokens and writes the same labels."""
    donor = load_model(str(config.warm_start))
    network = getattr(donor, "network", None)
    if not isinstance(network, Translator) or donor.config.architecture == "t5":
        raise ConfigError(f"warm_start: {config.warm_start} is not a model such as lstm, conv-s2s or transformer.")
    if donor.labels != list(labels):
        raise ConfigError(
            f"warm_start: {config.warm_start} has the labels {', '.join(donor.labels)}, and the data has "
            f"{', '.join(labels)}. Start from a model with the same labels."
        )
    # Whether values can be written from memory is fixed in the vocabulary, which is the donor's.
    only_copies = "only" in (config.copying, donor.config.copying)
    for key in (*_SHARED_SETTINGS, *["copying"] * only_copies, *["tracking"] * donor.config.tracking):
        if (theirs := getattr(donor.config, key)) != getattr(config, key):
            raise ConfigError(f"warm_start: {config.warm_start} was trained with {key}={theirs}. Set the same here.")
    return network


def take_weights(network: Translator, donor: Translator, config: Seq2SeqConfig) -> None:
    """Copy all of the donor's weights. What it lacks, such as the attentions over BERT, starts fresh."""
    own, given = network.state_dict(), donor.state_dict()
    if any(name not in own or own[name].shape != weight.shape for name, weight in given.items()):
        raise ConfigError(
            f"warm_start: {config.warm_start} has another architecture or size. Set the sizes in its config.yaml."
        )
    network.load_state_dict(given, strict=False)
