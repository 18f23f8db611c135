"""Write a copy of a BERT-like encoder with only its lowest layers, for ablations that a CPU can run."""

import argparse
import sys
from pathlib import Path

from medslot.errors import ConfigError, MedslotError
from medslot.files import check_output
from medslot.models.neural.pretrained import load_pretrained


def cut_encoder(name: str, layers: int, out: Path) -> None:
    """The masked-language head is kept, so that `medslot pretrain` can take the copy."""
    check_output(out)
    model, tokenizer = load_pretrained(name, "AutoModelForMaskedLM")
    if not 0 < layers <= model.config.num_hidden_layers:
        raise ConfigError(f"'{name}' has {model.config.num_hidden_layers} layers. Keep from 1 to that many.")
    del model.base_model.encoder.layer[layers:]
    model.config.num_hidden_layers = layers
    model.save_pretrained(out)
    tokenizer.save_pretrained(out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", help="a Hugging Face name or a folder")
    parser.add_argument("--layers", type=int, required=True, help="how many layers to keep")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write, for encoder=")
    options = parser.parse_args()
    try:
        cut_encoder(options.encoder, options.layers, options.out)
    except MedslotError as error:
        sys.exit(f"error: {error}")
