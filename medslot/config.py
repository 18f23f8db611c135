"""Strict settings, read from YAML by name or path, with `key=value` overrides."""

import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from medslot.errors import ConfigError, suggest

HUGGING_FACE = "hf:"
"""In place of a config, this and a name stand for a Hugging Face token classifier."""

_SHIPPED = files("medslot") / "configs"
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Settings(BaseModel):
    """Base of every config and part of one. An unknown key is an error that suggests the nearest."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggest(str(key), cls.model_fields)}")
        return values

    @classmethod
    def parse(cls, values: Mapping[str, Any], source: str) -> Self:
        """Validate `values`; `source` names their file in the error."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problems = [
                ": ".join(filter(None, [".".join(map(str, item["loc"])), item["msg"].removeprefix("Value error, ")]))
                for item in error.errors()
            ]
            raise ConfigError(f"config {source}: {'; '.join(problems)}") from None


def config_names() -> list[str]:
    """List the configs that ship with the package."""
    return sorted(entry.name.removesuffix(".yaml") for entry in _SHIPPED.iterdir() if entry.name.endswith(".yaml"))


def read_config(config: str | Path, overrides: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Read a config by path or shipped name. Its `extends` key names a shipped config that it changes."""
    if str(config).startswith(HUGGING_FACE):
        return merge({"model": "hf", "classifier": str(config).removeprefix(HUGGING_FACE)}, overrides or {})
    if Path(config).is_file():
        content = Path(config).read_bytes()
    elif str(config) in config_names():
        content = (_SHIPPED / f"{config}.yaml").read_bytes()
    else:
        raise ConfigError(
            f"'{config}' is neither a config file nor a known config. {suggest(str(config), config_names())}"
        )
    try:
        values = yaml.safe_load(content)
    except yaml.YAMLError as error:
        raise ConfigError(f"config {config} is not valid YAML. Mend it here: {error}") from None
    if not isinstance(values, dict):
        raise ConfigError(f"config {config} must hold 'key: value' lines, such as 'model: crf'.")
    if parent := values.pop("extends", None):
        if parent not in config_names():
            raise ConfigError(
                f"config {config}: extends: unknown config '{parent}'. {suggest(str(parent), config_names())}"
            )
        values = merge(read_config(parent), values)
    return merge(values, overrides or {})


def merge(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Apply `changes` at any depth. A dotted key reaches into a section."""
    merged = dict(values)
    for path, change in changes.items():
        key, _, inner = str(path).partition(".")
        value = {inner: change} if inner else change
        if isinstance(value, Mapping):
            value = merge(merged[key] if isinstance(merged.get(key), Mapping) else {}, value)
        merged[key] = value
    return merged


def parse_overrides(arguments: Iterable[str]) -> dict[str, Any]:
    """Turn `key=value` arguments into a mapping. Values are read as YAML."""
    overrides = {}
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if not key or not equals:
            raise ConfigError(f"'{argument}' is not a setting. Write key=value, such as epochs=5.")
        try:
            # No setting is a date, but a folder may be named after one.
            overrides[key] = value if _DATE.fullmatch(value) else yaml.safe_load(value)
        except yaml.YAMLError:
            raise ConfigError(f"The value of '{key}' is not valid YAML. Check its brackets and quotes.") from None
    return overrides
