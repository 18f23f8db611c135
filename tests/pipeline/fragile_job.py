"""A job whose worker dies on demand. Workers import it, so it is a module of its own."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path

from medslot.errors import ModelError
from medslot.pipeline.job import Done


@dataclass
class FragileJob:
    marker: Path
    writer: None = None

    def start(self):
        return self

    def __call__(self, notes):
        ids = [note.id for note in notes]
        if "unserved" in ids:
            raise ModelError("The server is down.")
        if "deadly" in ids or ("unlucky" in ids and not self.marker.exists()):
            self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return Done([f"{key} {os.environ['OPENBLAS_NUM_THREADS']}".encode() for key in ids])
