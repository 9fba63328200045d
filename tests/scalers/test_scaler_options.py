"""Known bounds, other quantiles, scaling without centring, and weights."""

import warnings
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse
from sklearn import config_context, preprocessing
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from scalebook.scalers import MaxAbs, MeanNorm, MinMax, Robust, SpreadWarning, ZScore, min_max

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "error::scalebook.scalers.SpreadWarning"
)
RANDOM = np.random.default_rng(0)
ROWS = RANDOM.lognormal(size=(60, 3)) * [1, 1e6, 1e-6]
GAPPY = np.where(RANDOM.random(ROWS.shape) < 0.1, np.nan, ROWS)
THIN = np.where(RANDOM.random(ROWS.shape) < 0.7, 0, GAPPY)
COPIES = RANDOM.integers(0, 4, len(ROWS))
WITH_OPTIONS = [MinMax(bounds=(0, 255)), Robust((10, 90)), ZScore(1, with_mean=False)]
EVERY = [MinMax(), MeanNorm(), ZScore(), ZScore(1), Robust(), MaxAbs(), *WITH_OPTIONS]


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-13, atol=1e-13)


@pytest.mark.parametrize("scaler", WITH_OPTIONS, ids=repr)
def test_estimator_checks(scaler):
    with warnings.catch_warnings(action="ignore"):
        results = estimator_checks.check_estimator(scaler)
    not_passed = {result["check_name"] for result in results if result["status"] != "passed"}
    assert not_passed <= {"check_array_api_input"}


def test_bounds_take_the_place_of_the_extremes():
    scaler = MinMax(bounds=(0, 255)).fit(np.array([[51, 7]], dtype=np.uint8))
    assert scaler.transform([[51, 255], [0, 510]]).tolist() == [[0.2, 1], [0, 2]]
    assert scaler.inverse_transform([[0.2, 1]]).tolist() == [[51, 255]]
    assert scaler.partial_fit([[900, np.nan]]).spread_.tolist() == [255, 255]
    each = MinMax((-1, 1), clip=True, bounds=(0, [10, 100]))
    assert each.fit_transform([[5, 25], [20, -3]]).tolist() == [[0, -0.5], [1, -1]]


@pytest.mark.parametrize(
    ("values", "bounds"),
    [
        ([2**63 + 1, 2**63 + 2], (2**63 + 1, 2**63 + 3)),
        ([-1e308, 0], (-1e308, 1e308)),
        ([0, 5e-324], (0, 1e-323)),
    ],
)
def test_bounds_of_any_size(values, bounds):
    assert min_max(values, bounds=bounds).tolist() == [0, 0.5]


@pytest.mark.parametrize("ends", [(10, 90), (0, 100), (60, 95), (1, 49.5)])
def test_other_quantiles_are_numpys(ends):
    expected = preprocessing.RobustScaler(quantile_range=ends).fit_transform(GAPPY)
    assert_close(Robust(ends).fit_transform(GAPPY), expected)


def test_quantiles_that_coincide_are_named():
    with pytest.warns(SpreadWarning, match="percentiles 40 and 60 is 0 in column 0"):
        scaled = Robust((40, 60)).fit_transform([[0], [1], [1], [1], [4]])
    assert scaled.ravel().tolist() == [-0.25, 0, 0, 0, 0.75]


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
@pytest.mark.parametrize("weights", [None, COPIES, COPIES / 7])
def test_without_the_mean_sparse_stays_sparse(kind, weights):
    peer = preprocessing.StandardScaler(with_mean=False).fit(THIN, sample_weight=weights)
    scaler = ZScore(with_mean=False).fit(kind(THIN), sample_weight=weights)
    scaled = scaler.transform(kind(THIN))
    assert scaled.nnz == np.count_nonzero(THIN)
    assert_close(scaled.toarray(), peer.transform(THIN))
    assert_close(scaler.inverse_transform(scaled).toarray(), THIN)
    assert scaler.centre_.tolist() == [0, 0, 0]


def test_without_the_mean_the_deviation_is_still_about_the_mean():
    scaler = ZScore(with_mean=False).fit(np.array([[2**62 + 1], [2**62 + 5]]))
    assert scaler.transform([[1], [0]]).tolist() == [[0.5], [0]]
    assert ZScore(with_mean=False).fit(sparse.csr_array([[1e9 + 1], [1e9 + 5]])).spread_ == [2]
    with pytest.warns(SpreadWarning):
        constant = ZScore(with_mean=False).fit([[7], [7]])
    assert constant.inverse_transform(constant.transform([[7]])).tolist() == [[7]]


@pytest.mark.parametrize("scaler", EVERY, ids=repr)
def test_a_weight_is_a_number_of_copies(scaler):
    expected = clone(scaler).fit(np.repeat(GAPPY, COPIES, axis=0)).transform(GAPPY)
    assert_close(clone(scaler).fit_transform(GAPPY, sample_weight=COPIES), expected)
    if hasattr(scaler, "partial_fit"):
        streamed = clone(scaler).partial_fit(GAPPY[:20], sample_weight=COPIES[:20])
        streamed.partial_fit(GAPPY[:5] * 1e9, sample_weight=0)
        streamed.partial_fit(np.repeat(GAPPY[20:], COPIES[20:], axis=0))
        assert_close(streamed.transform(GAPPY), expected)


@pytest.mark.parametrize("weight", [1e-90, 1 / 60, 0.3])
def test_equal_small_weights_change_nothing(scaler, weight):
    found = scaler().fit_transform(ROWS, sample_weight=np.full(len(ROWS), weight))
    assert_close(found, scaler().fit_transform(ROWS))


@pytest.mark.parametrize(("offset", "step"), [(1e15, 0.125), (0, 1e300), (0, 1e-310), (1, 2**-52)])
def test_weighted_z_scores_are_accurate(offset, step):
    values, weights = offset + step * np.arange(30.0), 10 ** np.linspace(-9, 3, 30)
    pairs = [(Fraction(x), Fraction(w)) for x, w in zip(values, weights, strict=True)]
    total = sum(w for _, w in pairs)
    mean = sum(x * w for x, w in pairs) / total
    variance = sum((x - mean) ** 2 * w for x, w in pairs) / total
    found = ZScore().fit_transform(values[:, None], sample_weight=weights).ravel()
    assert_close(np.abs(found), [float((x - mean) ** 2 / variance) ** 0.5 for x, _ in pairs])


def test_a_pipeline_routes_weights_to_a_scaler_only_if_it_asks():
    with config_context(enable_metadata_routing=True):
        model = Ridge().set_fit_request(sample_weight=True)
        for scaler, seen in [(ZScore(), 60), (ZScore().set_fit_request(sample_weight=True), 120)]:
            make_pipeline(scaler, model).fit(ROWS, COPIES, sample_weight=np.full(60, 2))
            assert scaler.n_samples_seen_[0] == seen


@pytest.mark.parametrize(
    ("scaler", "weights", "words"),
    [
        (ZScore(ddof=10**30), None, "ddof"),
        (ZScore(with_mean="no"), None, "with_mean"),
        (MinMax((0, 10**400)), None, "feature_range"),
        *[(MinMax(bounds=b), None, "bounds") for b in (5, (3, 3), (0, np.inf), "ab", (0, [1, 2]))],
        (MinMax(bounds=(0, 10**400)), None, "bounds"),
        *[(Robust(q), None, "quantile_range") for q in (50, (90, 10), (-1, 50), (0, 10**400))],
        *[(ZScore(), w, "sample_weight") for w in ([1, 2], -1, np.nan, 0, "a", 1e200, 10**400)],
    ],
)
def test_a_bad_option_is_named(scaler, weights, words):
    with pytest.raises(ValueError, match=words):
        scaler.fit(ROWS, sample_weight=weights)


@pytest.mark.parametrize(
    ("feature_range", "fitted", "value", "scaled"),
    [
        ((0, 1e-200), [0, 1e-100], 1e300, 1e200),
        ((0, 1e-300), [0, 1e-300], 1e10, 1e10),
        ((0, 1e-310), [0, 1e-310], -1, -1),
        ((0, 1e-310), [-1e308, 1e308], 1e308, 1e-310),
    ],
)
def test_a_tiny_range_does_not_overflow_on_the_way(feature_range, fitted, value, scaled):
    scaler = MinMax(feature_range).fit(np.reshape(fitted, (2, 1)))
    assert scaler.transform([[value]]).item() == pytest.approx(scaled, rel=1e-13, abs=0)
    assert scaler.inverse_transform([[scaled]]).item() == pytest.approx(value, rel=1e-13, abs=0)
