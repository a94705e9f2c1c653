"""Doing work on another core, while this process gets on with something else."""

import mmap
import os
import pickle
import select
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO, NoReturn, TypeVar

from turnto.states.budget import Progress

_Result = TypeVar("_Result")

_NEWS_BYTES = 200
_POLL_SECONDS = 0.1


def can_fork() -> bool:
    """Forking is unsafe on macOS and among threads, and starting afresh would cost more than it saves."""
    return (
        sys.platform == "linux"
        and len(os.sched_getaffinity(0)) > 1
        and threading.active_count() == 1
        # Otherwise a child that has ended is gone at once, and its id may pass to another process.
        and signal.getsignal(signal.SIGCHLD) == signal.SIG_DFL
    )


@contextmanager
def on_second_core(
    work: Callable[[Progress], _Result], progress: Progress
) -> Iterator[Callable[[], _Result]]:
    """Starts `work`, which must change nothing, and gives a function that waits for its result.

    If a second process cannot start or fails, that function does the work here, so errors are raised here.
    """
    if not can_fork():
        yield lambda: work(progress)
        return
    source, sink = os.pipe()
    with (
        os.fdopen(source, "rb") as results,
        os.fdopen(sink, "wb") as outlet,
        mmap.mmap(-1, _NEWS_BYTES) as news,
        tempfile.TemporaryDirectory(prefix="turnto-", ignore_cleanup_errors=True) as scratch,
    ):
        try:
            child = os.fork()
        except OSError:
            child = None
        if child == 0:
            results.close()
            _serve(work, outlet, news, scratch)
        outlet.close()

        def result() -> _Result:
            while not select.select([results], [], [], _POLL_SECONDS)[0]:
                if latest := news[:].rstrip(b"\0").decode(errors="ignore"):
                    progress(latest)
            try:
                done: _Result = pickle.load(results)
            except (EOFError, pickle.UnpicklingError):
                return work(progress)
            return done

        try:
            yield result
        finally:
            if child:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def on_both_cores(jobs: Sequence[Callable[[Progress], _Result]], progress: Progress) -> list[_Result]:
    """Each core takes the next job when it is free. Jobs must change nothing, since both may take one."""
    with mmap.mmap(-1, len(jobs)) as taken:

        def work(progress: Progress) -> dict[int, _Result]:
            done = {}
            for at in (at for at in range(len(jobs)) if not taken[at]):
                taken[at] = True
                done[at] = jobs[at](progress)
            return done

        with on_second_core(work, progress) as wait:
            done = work(progress) | wait()
    # Whatever failed there is done here, so that its error is raised.
    return [done[at] if at in done else job(progress) for at, job in enumerate(jobs)]


def _serve(work: Callable[[Progress], object], outlet: BinaryIO, news: mmap.mmap, scratch: str) -> NoReturn:
    parent = os.getppid()

    def tell(latest: str) -> None:
        if os.getppid() != parent:
            os._exit(0)
        news[:] = latest.encode()[:_NEWS_BYTES].ljust(_NEWS_BYTES, b"\0")

    try:
        # This process never tidies up, so its temporary files go where its parent will.
        tempfile.tempdir = scratch
        pickle.dump(work(tell), outlet)
        outlet.flush()
    finally:
        os._exit(0)
