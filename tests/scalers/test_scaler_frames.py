"""pandas, polars and pyarrow give the same results, and labels are followed."""

import pickle
from collections import deque
from datetime import date, time, timedelta
from decimal import Decimal

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from scalebook.scalers import MinMax, ZScore, blocks, min_max, reading

pytestmark = pytest.mark.filterwarnings("error")
FRAMES = [pl.DataFrame, pa.table, pa.record_batch]
LONG = 1_700_000_000_000_000_001
COLUMNS = {
    "": [1.0, None, 3.0, 2.0],
    "nanoseconds": [LONG, LONG + 4, None, LONG + 1],
    "^flag.*$": [True, False, None, True],
    "price": [Decimal("0.1"), Decimal("0.3"), Decimal("0.2"), None],
}
SCALED = [[0, 0, 1, 0], [np.nan, 1, 0, 1], [1, np.nan, np.nan, 0.5], [0.5, 0.25, 1, np.nan]]


@pytest.mark.parametrize("frame", FRAMES)
def test_any_frame_keeps_its_digits_gaps_and_names(frame):
    scaler = MinMax().fit(frame(COLUMNS))
    np.testing.assert_allclose(scaler.transform(frame(COLUMNS)), SCALED, atol=1e-15)
    assert scaler.get_feature_names_out().tolist() == list(COLUMNS)
    assert scaler.inverse_transform(frame({"price": [0.0], "": [0.5]})).tolist() == [[0.1, 2]]
    with pytest.raises(ValueError, match="same order"):
        scaler.transform(frame(dict(reversed(COLUMNS.items()))))


@pytest.mark.parametrize("frame", FRAMES[:2])
def test_a_function_returns_the_kind_of_frame_that_it_was_given(frame):
    scaled = min_max(frame(COLUMNS))
    assert type(scaled) is type(frame(COLUMNS))
    found = nw.from_native(scaled).to_dict(as_series=False)
    assert list(found) == list(COLUMNS)
    assert (found[""], found["nanoseconds"]) == ([0, None, 1, 0.5], [0, 1, None, 0.25])


def test_a_function_returns_the_kind_of_series_that_it_was_given():
    assert min_max(pl.Series([LONG, None, LONG + 1])).to_list() == [0, None, 1]
    assert min_max(pl.Series("a", [2**100, 2**100 + 1], pl.Int128)).to_list() == [0, 1]
    assert min_max(pa.chunked_array([[LONG, None], [LONG + 1]])).to_pylist() == [0, None, 1]
    assert min_max(pl.Series([1, 2], dtype=pl.Float32)).dtype == pl.Float32


@pytest.mark.parametrize("frame", [pd.DataFrame, *FRAMES])
@pytest.mark.parametrize("value", ["12", b"12", date(2020, 1, 1), time(9), timedelta(1), [1]])
def test_a_column_of_anything_else_is_named(frame, value):
    with pytest.raises((ValueError, TypeError), match="Column 'odd' holds"):
        ZScore().fit(frame({"fine": [1, 2], "odd": [None, value]}))


def test_a_lazy_frame_is_refused():
    with pytest.raises(TypeError, match="Collect it"):
        ZScore().fit(pl.LazyFrame({"a": [1, 2]}))


@pytest.mark.parametrize("frame", FRAMES)
def test_a_pickle_holds_only_the_names(frame):
    scaler = ZScore().fit(frame({"salary": [123451, 123457, 123459]}))
    assert b"12345" not in pickle.dumps(scaler)
    scaler._fitted["labels"] = ["[123451, 123457, 123459]"]  # as an older release stored them
    assert b"12345" not in pickle.dumps(pickle.loads(pickle.dumps(scaler)))


@pytest.mark.parametrize("kind", [lambda x: x, deque, lambda x: [range(n, n + 1) for n in x]])
def test_any_sequence_keeps_its_digits(kind):
    assert min_max(kind(range(2**63 - 1, 2**63 + 2))).ravel().tolist() == [0, 0.5, 1]


def fitted_on(*labels):
    return MinMax().fit(pd.DataFrame([[0, 0], [10, 1000]], columns=list(labels)))


@pytest.mark.parametrize(
    "labels", [(2020, 2021), (0.5, 1.5), pd.date_range("2020", periods=2), (("a", 1), ("a", 2))]
)
def test_a_label_of_any_type_chooses_its_column(labels):
    scaler, last = fitted_on(*labels), labels[1]
    assert scaler.inverse_transform(0.5, columns=last) == 500
    assert scaler.inverse_transform(0.5, columns=0) == 5
    assert scaler.inverse_transform(pd.Series([0.5], name=last)).tolist() == [500]
    assert scaler.inverse_transform(pd.DataFrame([0.5], columns=[last])).tolist() == [[500]]


def test_a_number_that_is_a_label_and_another_position_is_refused():
    with pytest.raises(ValueError, match="Column 1 is ambiguous"):
        fitted_on(1, 2).inverse_transform(0.5, columns=1)
    assert fitted_on(1, 2).inverse_transform(0.5, columns="1") == 5
    assert fitted_on(1, 2).inverse_transform(0.5, columns=-1) == 500
    assert fitted_on(0, 1).inverse_transform(0.5, columns=1) == 500
    assert fitted_on("1", "0").inverse_transform(0.5, columns=1) == 500


@pytest.mark.parametrize("frame", [pd.DataFrame, *FRAMES])
def test_columns_must_agree_with_a_frames_own_labels(frame):
    scaler, scaled = fitted_on("a", "b"), frame({"a": [0.5], "b": [1.0]})
    assert scaler.inverse_transform(scaled, columns=["a", 1]).tolist() == [[5, 1000]]
    with pytest.raises(ValueError, match="X has columns 'a', 'b' where `columns=` has columns 'b'"):
        scaler.inverse_transform(scaled, columns=["b", "a"])


def test_columns_must_agree_with_a_series_name_but_not_with_default_labels():
    with pytest.raises(ValueError, match="X has column 'a' where"):
        fitted_on("a", "b").inverse_transform(pl.Series("a", [1.0]), columns="b")
    unlabelled = pd.DataFrame([[1, 0.5]])
    assert fitted_on(0, 1).inverse_transform(unlabelled, columns=[1, 0]).tolist() == [[1000, 5]]


@pytest.mark.parametrize("frame", [*FRAMES, lambda columns: pd.DataFrame(columns, copy=False)])
@pytest.mark.parametrize("offset", [0, 2.0**60])
@pytest.mark.parametrize("weights", [None, np.arange(101) % 3])
def test_long_columns_read_in_place_give_the_bits_of_an_array(
    scaler, frame, offset, weights, monkeypatch
):
    for module in (blocks, reading):
        monkeypatch.setattr(module, "BLOCK_SIZE", 40)
    table = np.random.default_rng(0).normal(size=(3, 101)).T * [1e-200, 1e4, 5] + [0, offset, -3]
    table[::7, 2] = np.nan
    data = frame({name: column.copy() for name, column in zip("abc", table.T, strict=True)})
    assert isinstance(reading.read(data).values, blocks.SeparateColumns)

    fitted, expected = scaler(), scaler()
    scaled = fitted.fit_transform(data, sample_weight=weights)
    np.testing.assert_array_equal(scaled, expected.fit_transform(table, sample_weight=weights))
    np.testing.assert_array_equal(fitted.transform(data), scaled)
    np.testing.assert_array_equal(fitted.inverse_transform(data), expected.inverse_transform(table))
    np.testing.assert_array_equal(np.asarray(data), table)


def test_infinity_in_a_long_column_is_named(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 2)
    fitted = MinMax().fit(pl.DataFrame({"a": [1.0, 2, 3], "b": [4.0, 5, 6]}))
    for method in (fitted.fit, fitted.partial_fit, fitted.transform):
        with pytest.raises(ValueError, match="infinity in column 'b'"):
            method(pl.DataFrame({"a": [1.0, 2, 3], "b": [4.0, 5, np.inf]}))
