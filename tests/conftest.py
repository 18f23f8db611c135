import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run the command line in this process. An unexpected exception fails the test, as a traceback should."""
    from medslot.cli.app import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Result(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared():
    """The corpora and scorer fixtures that may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture
def cdm():
    from tests.cdm import Cdm

    return Cdm()


@pytest.fixture
def athena(tmp_path):
    """A CONCEPT.csv with two ingredients, under invented ids."""
    header = "concept_id\tconcept_name\tdomain_id\tvocabulary_id\tconcept_class_id\tstandard_concept\n"
    names = {901: "lisinopril", 902: "hydrochlorothiazide"}
    path = tmp_path / "CONCEPT.csv"
    path.write_text(header + "".join(f"{key}\t{name}\tDrug\tRxNorm\tIngredient\tS\n" for key, name in names.items()))
    return path
