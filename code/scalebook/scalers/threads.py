"""Shares blocks among threads. They are cut first, so no bit depends on the number of threads."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import TypeVar

import joblib
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

VALUES_PER_THREAD = 2**19  # a thread takes longer to start than fewer values take to scale
MOST_THREADS = 8  # by then memory is the limit


def in_shares(
    job: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item], n_values: int
) -> list[Result]:
    """The results of `job` on consecutive shares of the items, joined in order."""
    n = min(len(items), n_values // VALUES_PER_THREAD, MOST_THREADS)
    n = min(n, allowed_threads()) if n > 1 else 1
    if n == 1:
        return job(items)
    first, *others = (items[len(items) * k // n : len(items) * (k + 1) // n] for k in range(n))
    with ThreadPoolExecutor(n - 1) as pool:
        # numpy keeps its floating-point error settings in the context.
        futures = [pool.submit(copy_context().run, job, share) for share in others]
        return job(first) + [result for future in futures for result in future.result()]


def allowed_threads() -> int:
    """The least of the cores, the limits that threadpoolctl sees, and joblib's `n_jobs`."""
    backend, n_jobs = joblib.parallel.get_active_backend()
    if backend.nesting_level and threading.current_thread() is not threading.main_thread():
        return 1  # joblib's own threads already fill the cores
    limits = [pool.num_threads for pool in _native_pools().lib_controllers]
    limits += [] if n_jobs is None else [joblib.effective_n_jobs(n_jobs)]
    return min([joblib.cpu_count(), *filter(None, limits)])


@cache
def _native_pools() -> ThreadpoolController:
    return ThreadpoolController()
