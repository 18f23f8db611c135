import pytest

from medslot.config import config_names, parse_overrides, read_config
from medslot.errors import ConfigError
from medslot.models.registry import create_model


@pytest.mark.parametrize("name", config_names())
def test_every_shipped_config_is_valid_and_takes_a_seed(name):
    assert create_model(name, {"seed": 7}).config.seed == 7


def test_overrides_reach_into_sections_and_parents(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("extends: joint\nnlu:\n  batch_size: 4\n")
    values = read_config(path, parse_overrides(["nlu.dropout=0.3", "epochs=2"]))
    assert (values["model"], values["epochs"]) == ("joint", 2)
    assert values["nlu"] == {**read_config("joint")["nlu"], "batch_size": 4, "dropout": 0.3}


def test_a_rate_in_scientific_notation_is_a_number():
    assert create_model("lstm-copy", parse_overrides(["learning_rate=7e-4"])).config.learning_rate == 0.0007


@pytest.mark.parametrize(
    ("config", "overrides", "message"),
    [
        ("crf", {"epocs": 1}, "unknown key 'epocs'. Did you mean 'epochs'"),
        ("crf", {"epochs": 0}, "epochs: Input should be greater"),
        ("crf", {"model": "crff"}, "Did you mean 'crf'"),
        ("semisup", {"batch_size": 4}, "Write settings.batch_size="),
        ("lstm-cpy", {}, "Did you mean 'lstm-copy'"),
    ],
)
def test_mistakes_are_named(config, overrides, message):
    with pytest.raises(ConfigError, match=message):
        create_model(config, overrides)


def test_a_setting_needs_an_equals_sign():
    with pytest.raises(ConfigError, match="key=value"):
        parse_overrides(["epochs"])


def test_a_folder_may_be_named_after_a_date():
    assert create_model("crf", parse_overrides(["unpaired=2024-01-31"])).config.unpaired.name == "2024-01-31"
