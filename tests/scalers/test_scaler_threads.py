"""Threads change no bit, and keep to the limits that a program sets."""

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from threadpoolctl import threadpool_limits

from scalebook.scalers import MinMax, ZScore, threads

TABLE = np.random.default_rng(0).normal(100, 15, (240_001, 7))
TABLE[::1001, 2] = np.nan
LAYOUTS = {
    "rows": lambda: TABLE,
    "columns": lambda: np.asfortranarray(TABLE),
    "float32": lambda: TABLE.astype(np.float32),
    "pandas, in parts": lambda: pd.concat(
        [pd.DataFrame(TABLE[:, :3]), pd.DataFrame(TABLE[:, 3:], columns=range(3, 7))], axis=1
    ),
    "polars": lambda: pl.DataFrame(TABLE),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("scaler", [ZScore, MinMax])
def test_the_bits_do_not_depend_on_the_number_of_threads(scaler, layout, monkeypatch):
    table, results = LAYOUTS[layout](), []
    before = np.array(table)
    for n in (1, 2, 3):
        monkeypatch.setattr(threads, "allowed_threads", lambda n=n: n)
        results.append(scaler().fit_transform(table).tobytes())
    assert len(set(results)) == 1
    np.testing.assert_array_equal(np.array(table), before)


def test_a_fault_in_another_thread_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(threads, "allowed_threads", lambda: 3)
    scaler, table = MinMax().fit(TABLE[:99] / 1e6), TABLE.copy()
    table[-9000, 4] = 1e308
    with pytest.warns(RuntimeWarning, match="column 4 is too large") as caught:
        scaler.transform(table)
    assert len(caught) == 1
    table[-9000, 4] = np.inf
    for method in (scaler.fit, scaler.transform):
        with pytest.raises(ValueError, match="infinity in column 4"):
            method(table)


@pytest.mark.parametrize(
    "limit",
    [
        lambda n: threadpool_limits(n),
        lambda n: threadpool_limits(n, user_api="blas"),
        lambda n: threadpool_limits(n, user_api="openmp"),
        lambda n: joblib.parallel_config(n_jobs=n),
    ],
)
def test_a_limit_is_kept(limit, monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 4)
    with threadpool_limits(4):
        assert threads.allowed_threads() == 4
        with limit(2):
            assert threads.allowed_threads() == 2


@pytest.mark.parametrize(
    "settings", [{"backend": "threading"}, {"backend": "loky", "inner_max_num_threads": 1}]
)
def test_joblibs_workers_start_no_more_threads(settings):
    with joblib.parallel_config(**settings):
        jobs = [joblib.delayed(threads.allowed_threads)()] * 2
        assert joblib.Parallel(n_jobs=2)(jobs) == [1, 1]
