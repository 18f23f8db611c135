"""Batches through worker processes, in order. A worker imports this module first, so it imports little itself."""

import logging
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Lock
from typing import TYPE_CHECKING, Any, Self

from medslot.errors import MedslotError, ModelError

if TYPE_CHECKING:
    from medslot.formats.reading import Note
    from medslot.pipeline.job import Done, Job
    from medslot.pipeline.writers import Writer

logger = logging.getLogger(__name__)

_THREAD_SETTINGS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
_BATCHES_AHEAD = 3


class InProcess:
    """Does the job in this process."""

    def __init__(self, job: "Job") -> None:
        self._process = job.start()
        self.writer = self._process.writer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def map(self, batches: Iterable[Sequence["Note"]]) -> Iterator["Done"]:
        """Yield each batch's outcome."""
        return map(self._process, batches)


class Pool:
    """Does the job in processes of one thread each.

    Every worker has a pipe of its own. The shared queues of the standard pools can hang for ever when a worker is
    killed while writing, and their workers outlive a killed parent; a closed pipe tells either side at once.
    """

    writer: "Writer"

    def __init__(self, job: "Job", size: int) -> None:
        self._workers = [_Worker(job) for _ in range(size)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._threads = ThreadPoolExecutor(size)

    def __enter__(self) -> Self:
        try:
            for worker in self._workers:
                worker.start()
            for worker in self._workers:
                self.writer = worker.wait_until_loaded()
                self._idle.put(worker)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()
        self._threads.shutdown(cancel_futures=True)

    def map(self, batches: Iterable[Sequence["Note"]]) -> Iterator["Done"]:
        """Yield each batch's outcome, in order, reading only a few batches ahead."""
        pending: deque[Future[Done]] = deque()
        for batch in batches:
            pending.append(self._threads.submit(self._on_idle_worker, batch))
            if len(pending) >= _BATCHES_AHEAD * len(self._workers):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _on_idle_worker(self, batch: Sequence["Note"]) -> "Done":
        worker = self._idle.get()
        try:
            return worker.process(batch)
        finally:
            self._idle.put(worker)


class _Worker:
    """The parent's handle on one worker process, which it replaces when it dies."""

    def __init__(self, job: "Job") -> None:
        self._job = job
        self._process: Any = None
        self._stopped = False
        self._lock = Lock()

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        with self._lock:
            if self._stopped:
                raise ModelError("The run has ended.")
            self._pipe, theirs = context.Pipe()
            self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
            self._process.start()
        theirs.close()
        with suppress(OSError):  # The wait that follows reports a worker that is already dead.
            self._pipe.send(self._job)

    def wait_until_loaded(self) -> "Writer":
        try:
            answer = self._pipe.recv()
        except (EOFError, OSError):
            raise ModelError(
                "A worker died while loading the model. If memory ran out, run the command again with fewer --workers."
            ) from None
        return _unless_error(answer)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._process is not None:
                self._process.kill()
                self._process.join()

    def process(self, batch: Sequence["Note"]) -> "Done":
        """Return a batch's outcome. A batch that kills two workers is tried note by note, to find the culprit."""
        from medslot.formats.reading import Failure
        from medslot.pipeline.job import Done

        if done := self._try(batch) or self._try(batch):
            return done
        if len(batch) == 1:
            return Done(failures=[Failure(batch[0].id, "its worker died twice. If memory ran out, split the note.")])
        done = Done()
        for note in batch:
            done.extend(self.process([note]))
        return done

    def _try(self, batch: Sequence["Note"]) -> "Done | None":
        with suppress(EOFError, OSError):
            self._pipe.send(batch)
            return _unless_error(self._pipe.recv())
        self._pipe.close()
        self.start()
        logger.warning("a worker died; a new one takes over its notes")
        self.wait_until_loaded()
        return None


def _unless_error(answer: Any) -> Any:
    if isinstance(answer, Exception):
        raise answer
    return answer


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent ends its workers.
    # Numerical libraries read these on import, which receiving the job sets off.
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"))
    with suppress(EOFError, ConnectionError):  # The parent has gone.
        job = pipe.recv()
        try:
            process = job.start()
        except (MedslotError, OSError) as error:
            pipe.send(error)
            return
        pipe.send(process.writer)
        while True:
            try:
                pipe.send(process(pipe.recv()))
            except ModelError as error:
                pipe.send(error)
