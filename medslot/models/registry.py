"""The architectures by name. They are imported on use, because most need torch and extraction does not."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from medslot.config import read_config
from medslot.errors import ConfigError, needs_extra, suggest
from medslot.models.base import Model

ARCHITECTURES = {
    "rules": "medslot.models.rules.model:RulesModel",
    "dictionary": "medslot.models.dictionary:DictionaryModel",
    "crf": "medslot.models.crf:CrfModel",
    "fast": "medslot.models.fast.model:FastModel",
    "records": "medslot.models.records.model:RecordsModel",
    "adapted": "medslot.models.adapted.model:AdaptedModel",
    "llm": "medslot.models.llm.model:LlmModel",
    "tagger": "medslot.models.tagger:Tagger",
    "hf": "medslot.models.token_classifier:TokenClassifier",
    "pointer": "medslot.models.pointer:PointerGenerator",
    "seq2seq": "medslot.models.seq2seq.model:Seq2SeqGenerator",
    "relations-joint": "medslot.models.relations.joint:JointRelations",
    "relations-sequential": "medslot.models.relations.sequential:SequentialRelations",
    "joint": "medslot.semisup.joint.model:JointModel",
    "semisup": "medslot.semisup.recipe:SemisupModel",
    "adapt": "medslot.semisup.adaptation.model:AdaptModel",
}


def create_model(config: str | Path, overrides: Mapping[str, Any] | None = None) -> Model[Any]:
    """Return the untrained model that a config, given by name or path, describes."""
    return model_from_values(read_config(config, overrides), str(config))


def model_from_values(values: Mapping[str, Any], source: str) -> Model[Any]:
    """Return the untrained model for a config's values; `source` names the config in errors."""
    name = str(values.get("model", ""))
    if name not in ARCHITECTURES:
        raise ConfigError(f"config {source}: model: '{name}' is not an architecture. {suggest(name, ARCHITECTURES)}")
    with needs_extra("train", f"The {name} model"):
        model_type: type[Model[Any]] = resolve_name(ARCHITECTURES[name])
    return model_type(model_type.config_type.parse(values, source))
