"""Time and peak memory of `fit_transform`, beside scikit-learn's, in one run.

    python benchmarks/scalers.py [--skip-largest]

The largest table needs about 6 GB of memory. The exit status is 1 if a target is missed.
"""

import argparse
import platform
import sys
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import sklearn
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

from scalebook.scalers import MaxAbs, MinMax, Robust, ZScore
from scalebook.scalers.threads import allowed_threads

PEERS = {ZScore: StandardScaler, MinMax: MinMaxScaler, MaxAbs: MaxAbsScaler, Robust: RobustScaler}
TIME_TARGETS = {"array": 0.25, "pandas": 0.35, "polars": 0.35}
MEMORY_TARGET = 1.2

Job = Callable[[Any], object]


def best_times(jobs: list[Job], table: Any, rounds: int) -> np.ndarray:
    """The jobs take turns, so that a busy spell on the machine falls on all of them."""
    seconds = np.empty((rounds, len(jobs)))
    for turn, position in np.ndindex(seconds.shape):
        start = time.perf_counter()
        jobs[position](table)
        seconds[turn, position] = time.perf_counter() - start
    return seconds.min(axis=0)


def extra_memory(job: Job, table: Any) -> float:
    """The peak of what the job allocates, result included, as a multiple of the input."""
    tracemalloc.start()
    job(table)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / np.asarray(table).nbytes


def compare(name: str, table: Any, scaler: type, rounds: int) -> tuple[float, float]:
    array = np.asarray(table)
    jobs = [scaler().fit_transform, PEERS[scaler]().fit_transform, lambda _: array.copy("K")]
    ours, peer, copy = best_times(jobs, table, rounds)
    memory, peer_memory = (extra_memory(job, table) for job in jobs[:2])
    print(
        f"| {name} | {scaler.__name__} | {ours * 1e3:.3g} | {ours / peer:.2f} | {ours / copy:.3g} "
        f"| {memory:.2f} | {peer_memory:.2f} |",
        flush=True,
    )
    return ours / peer, memory


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skip-largest", action="store_true", help="leave out 1e7 x 20")
    skip_largest = parser.parse_args().skip_largest
    print(f"Python {platform.python_version()}, numpy {np.__version__}, ", end="")
    print(f"scikit-learn {sklearn.__version__}, {allowed_threads()} threads\n")
    print("| table | scaler | ms | ÷ scikit-learn | ÷ a copy | memory | scikit-learn's memory |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: |")

    random = np.random.default_rng(0)
    table = random.normal(100, 15, size=(1_000_000, 20))
    tables = {
        "array": (lambda: table, 7),
        "pandas": (lambda: pd.DataFrame(table), 7),
        "polars": (lambda: pl.DataFrame(table), 7),
        "float32": (lambda: table.astype(np.float32), 3),
        "1% missing": (lambda: np.where(table < 65.1, np.nan, table), 3),
        "100 x 4": (lambda: table[:100, :4].copy(), 200),
    }
    if not skip_largest:
        tables["1e7 x 20"] = (lambda: random.normal(100, 15, (10_000_000, 20)), 2)
    missed = []
    for name, (make, rounds) in tables.items():
        other = make()
        for scaler in PEERS if name == "array" else (ZScore, MinMax):
            ratio, memory = compare(name, other, scaler, rounds)
            has_target = name in TIME_TARGETS and scaler in (ZScore, MinMax)
            if has_target and (ratio > TIME_TARGETS[name] or memory > MEMORY_TARGET):
                missed.append(f"{scaler.__name__} on {name}")
    print(f"\nMissed: {', '.join(missed) or 'none'}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
