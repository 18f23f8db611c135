"""Hugging Face models: from a name or folder for training, and from a model folder with no network."""

import os
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
import transformers
from transformers.models.auto.tokenization_auto import get_tokenizer_config

from medslot.errors import ModelError


def load_pretrained(name: str, auto_class: str = "AutoModel", **tokenizer_options: Any) -> tuple[Any, Any]:
    """Return a model with its weights, and its tokenizer. Of a pytorch_model.bin only tensors are read, never code."""
    _be_quiet()
    # Else transformers asks the hub to convert a model that has no safetensors, and to publish the result.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    try:
        options = {"config": _read_config(name), "trust_remote_code": False}
        tokenizer = _read_tokenizer(name, options | tokenizer_options)
        model_class = getattr(transformers, auto_class)
        model = model_class.from_pretrained(name, weights_only=True, dtype=torch.float32, **options)
    except Exception as error:  # The hub, the file system and each architecture raise their own.
        cause = str(error).strip().partition("\n")[0]
        if isinstance(error, UnpicklingError):  # torch's own message advises running the file's code.
            cause = "its weights file is damaged, or holds more than tensors."
        raise ModelError(
            f"The encoder '{name}' cannot be loaded: {cause} Set encoder= to a Hugging Face name that you can reach, "
            "or to a folder with config.json, a vocabulary, and model.safetensors or pytorch_model.bin."
        ) from error
    return model, tokenizer


def save_architecture(model: Any, tokenizer: Any, folder: Path) -> None:
    """Write the config and tokenizer. The weights are stored with the rest of the network's."""
    model.config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def load_architecture(folder: Path, auto_class: str = "AutoModel") -> tuple[Any, Any]:
    """Return the untrained model and the tokenizer that `save_architecture` wrote."""
    _be_quiet()
    config = transformers.AutoConfig.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
    return getattr(transformers, auto_class).from_config(config, dtype=torch.float32), tokenizer


def _read_config(name: str) -> Any:
    if name.startswith(("/", ".", "~")) and not Path(name).is_dir():
        raise NotADirectoryError("there is no such folder.")
    values, _ = transformers.PreTrainedConfig.get_config_dict(name)
    # Checkpoints converted from Google's BERT code, as the early clinical ones are, may name no architecture.
    if "model_type" not in values and "type_vocab_size" in values:
        return transformers.BertConfig.from_dict(values)
    return transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)


def _read_tokenizer(name: str, options: dict[str, Any]) -> Any:
    """BERT's tokenizer lower-cases unless its config says not to. Where none says, capitals in the vocabulary do."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    is_assumed = getattr(tokenizer, "do_lower_case", False) and "do_lower_case" not in get_tokenizer_config(name)
    if is_assumed and any(word.isalpha() and word != word.lower() for word in tokenizer.get_vocab()):
        return transformers.AutoTokenizer.from_pretrained(name, do_lower_case=False, **options)
    return tokenizer


def _be_quiet() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
