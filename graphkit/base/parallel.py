"""Map a function over shards: on threads by default, on a Dask cluster inside `cluster()`.

A job takes shards and small values, and may run twice if its worker is lost, so it writes files with
`Tables.write`. Threads suffice because Polars and `nogil` Numba code release the interpreter lock.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from functools import cache, partial
from typing import Any

from graphkit.base.progress import track
from graphkit.errors import InputError

# Each thread has its own, so that two workspaces never share a cluster.
_client: ContextVar[Any] = ContextVar("Dask client", default=None)


def workers() -> int:
    """How many jobs run at once."""
    client = _client.get()
    return max(1, sum(client.nthreads().values())) if client else _threads()


def _threads() -> int:
    threads = os.environ.get("GRAPHKIT_THREADS") or str(os.process_cpu_count() or 1)
    if not threads.isdecimal() or int(threads) < 1:
        raise InputError(f"GRAPHKIT_THREADS is {threads!r}. Set it to a whole number above 0.")
    return int(threads)


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Run the block's shard jobs on the Dask scheduler at `address`, whose workers must see the same paths."""
    with _connect(address) if address else nullcontext() as client, _client.set(client):
        yield


def _connect(address: str) -> Any:
    try:
        from distributed import Client

        return closing(Client(address, timeout=10, set_as_default=False))
    except ImportError as error:
        raise InputError("--scheduler needs Dask. Install graphkit with its [cluster] extra.") from error
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error


def map_shards[T](function: Callable[..., T], jobs: Iterable[tuple], description: str = "") -> Iterator[T]:
    """Yield `function(*job)` for each job, in order. Few results wait at a time, so a reduce can stream."""
    jobs = list(jobs)
    width, client = workers(), _client.get()
    submit = partial(client.submit, pure=False) if client else _pool(width, os.getpid(), "shards").submit
    return track(_results(function, jobs, submit, width), description if jobs else "", len(jobs))


def map_here[T](function: Callable[..., T], parts: Iterable[object]) -> Iterator[T]:
    """Within one shard's job, share slow work among this machine's cores, which a few shards would leave idle."""
    width = _threads()
    return _results(function, [(part,) for part in parts], _pool(width, os.getpid(), "parts").submit, width)


@contextmanager
def meanwhile[T](function: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Run a step that uses one core, such as a graph query, beside the block. Gives a way to wait for its result."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(copy_context().run, function).result


@cache
def _pool(width: int, process: int, purpose: str) -> ThreadPoolExecutor:
    """Kept, because allocators hold on to the memory of each thread that ends. A forked `process` needs its own."""
    return ThreadPoolExecutor(width)


def _first(pending: deque[Any]) -> Any:
    """It stays pending until it is done, so that Ctrl-C still waits for it."""
    result = pending[0].result()
    pending.popleft()
    return result


def _results[T](function: Callable[..., T], jobs: list[tuple], submit: Callable, width: int) -> Iterator[T]:
    pending: deque[Any] = deque()
    try:
        for job in jobs:
            pending.append(submit(partial(function, *job)))
            if len(pending) > width:
                yield _first(pending)
        while pending:
            yield _first(pending)
    finally:
        running = [future for future in pending if not future.cancel() and isinstance(future, Future)]
        wait(running)  # or this machine's would write into a stage that is being cleared away
