"""Turns off the usage reports of dependencies. The package imports this first, so it holds for every way in."""

import logging
import os
import sys


def turn_off() -> None:
    """Set the switches, which each library reads once, on import. Child processes inherit them."""
    if (onnxruntime := sys.modules.get("onnxruntime")) and os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
        onnxruntime.disable_telemetry_events()
        logging.getLogger(__name__).warning(
            "onnxruntime was imported before medslot, and may have reported its start to Microsoft. Its reports on "
            "models are off now. To prevent all of them, import medslot first or set ORT_DISABLE_TELEMETRY=1."
        )
    if hub := sys.modules.get("huggingface_hub.constants"):
        vars(hub)["HF_HUB_DISABLE_TELEMETRY"] = True
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


turn_off()
