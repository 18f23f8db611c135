"""`medslot fetch`."""

from typing import Annotated

import typer

_NAMES = (
    "A corpus (mtsamples, phee, maccrobat, pharmaconer, zh-adr, ade, rdrs, rudrec, mimic3-demo, mimic4-demo), "
    "unlabelled notes (aci-bench, mts-dialog, primock57), or a terminology (rxnorm, drugbank, unihan)."
)


def fetch(
    name: Annotated[str, typer.Argument(help=_NAMES)],
    mirror: Annotated[
        str | None, typer.Option(envvar="MEDSLOT_MIRROR", help="Another address that serves the same file names.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Download again, as for a new RxNorm release.")] = False,
) -> None:
    """Download an open corpus or terminology to your cache, and print its folder."""
    from medslot.preprocessing.corpora.fetch import fetch as fetch_source

    print(fetch_source(name, mirror, force=force))
