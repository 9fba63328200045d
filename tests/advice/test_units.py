import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin, is_regressor
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier, StackingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, PredefinedSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    Binarizer,
    FunctionTransformer,
    MaxAbsScaler,
    OneHotEncoder,
    StandardScaler,
)
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from scalebook.advice import unit_check
from scalebook.advice.movement import Answers, distances

rng = np.random.default_rng(0)
Z = rng.normal(size=(100, 3))
X = Z * [0.01, 1, 300]
TIED = rng.integers(1, 5, (100, 3))
AMOUNT = Z.sum(axis=1) + rng.normal(size=100)
LABEL = np.where(AMOUNT > 0, "yes", "no")


@pytest.mark.parametrize("table", [X, TIED], ids=["mixed scales", "ties"])
@pytest.mark.parametrize(
    ("model", "depends"),
    [
        (LinearRegression(), False),
        (LogisticRegression(C=np.inf), False),
        (LinearDiscriminantAnalysis(), False),
        (GaussianNB(var_smoothing=0), False),
        (DecisionTreeClassifier(), False),
        (RandomForestClassifier(3), False),
        (StackingRegressor([("tree", DecisionTreeRegressor())], cv=2), False),
        (Ridge(), True),
        (Lasso(), True),
        (LogisticRegression(), True),
        (LogisticRegression(C=np.inf, solver="sag", max_iter=20, tol=0), True),
        (SVC(), True),
        (KNeighborsClassifier(1), True),
        (KMeans(3), True),
        (AgglomerativeClustering(3), True),
        (DBSCAN(), True),
    ],
    ids=str,
)
def test_agrees_with_the_book(model, depends, table):
    y = AMOUNT if is_regressor(model) else LABEL
    assert unit_check(model, table, y).depends_on_units is depends
    assert unit_check(make_pipeline(StandardScaler(), model), table, y).cause == "none"


@pytest.mark.parametrize(
    ("model", "table", "y"),
    [
        (LogisticRegression(C=np.inf), Z * [1e-4, 1, 1e4], LABEL),
        (LogisticRegression(C=1e30, solver="liblinear"), X, LABEL),
        (LinearRegression(), Z * [1e-4, 1, 1e4], AMOUNT),
    ],
)
def test_a_solver_that_stops_short_is_reported_but_is_no_dependence(model, table, y):
    report = unit_check(model, table, y)
    assert (report.cause, report.columns) == ("tolerance", [])
    assert report.movement > 1e-3


def test_separable_classes_are_no_dependence():
    assert unit_check(LogisticRegression(C=np.inf), X, Z.sum(axis=1) > 0).cause == "tolerance"


def test_ties_broken_by_rounding_are_no_dependence():
    model = make_pipeline(FunctionTransformer(np.log), StandardScaler(), KNeighborsRegressor())
    assert unit_check(model, TIED, AMOUNT).cause == "noise"


def test_randomness_that_takes_no_seed_is_no_dependence():
    class Jittery(RegressorMixin, BaseEstimator):
        noise = np.random.default_rng(0)

        def fit(self, X, y):
            return self

        def predict(self, X):
            return self.noise.normal(size=len(X))

    assert unit_check(Jittery(), X, AMOUNT).cause == "noise"


def test_the_caveats_of_the_book_are_found():
    tumours, diagnoses = load_breast_cancer(return_X_y=True)
    assert unit_check(GaussianNB(), tumours[:, :10], diagnoses).depends_on_units
    assert not unit_check(GaussianNB(), Z, LABEL).depends_on_units
    assert unit_check(DecisionTreeRegressor(), Z * [1e-9, 1, 1], AMOUNT).columns == [0]
    assert not unit_check(DecisionTreeRegressor(), Z * [1e-4, 1, 1], AMOUNT).depends_on_units


def test_a_dependence_is_found_where_the_given_units_hide_it():
    assert unit_check(Ridge(), Z * 1e8, AMOUNT).depends_on_units
    assert sorted(unit_check(KNeighborsRegressor(), Z * [1e-6, 1, 1e6], AMOUNT).columns) == [
        0,
        1,
        2,
    ]
    cut = make_pipeline(Binarizer(threshold=1000), LogisticRegression())
    assert unit_check(cut, 1000 * Z, LABEL).depends_on_units


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_names_the_column_that_a_pipeline_leaves_unscaled(frame):
    holes = [None if i % 9 == 0 else int(v) for i, v in enumerate(TIED[:, 0])]
    towns = ["rare", *"abc" * 33]
    table = frame({"town": towns, "rooms": holes, "age": TIED[:, 1], "<b>area": X[:, 2]})
    steps = make_column_transformer(
        (OneHotEncoder(), ["town"]),
        (StandardScaler(), ["rooms", "age"]),
        (SimpleImputer(), ["<b>area"]),
    )
    report = unit_check(make_pipeline(steps, SimpleImputer(), Ridge()), table, AMOUNT)
    assert (report.columns, report.left_alone) == (["<b>area"], ("town",))
    assert "<b>area" in repr(report)
    assert "&lt;b&gt;area" in report._repr_html_() and "<b>" not in report._repr_html_()


@pytest.mark.parametrize(
    "kind", [np.ndarray.tolist, np.float32, sparse.csr_matrix, sparse.coo_array]
)
def test_other_tables_and_two_targets(kind):
    table, targets = kind(TIED - 1), np.column_stack([AMOUNT, 1e6 * Z[:, 0]])
    assert sorted(unit_check(Ridge(), table, targets).columns) == [0, 1, 2]
    assert not unit_check(make_pipeline(MaxAbsScaler(), Ridge()), table, targets).depends_on_units


def test_columns_chosen_by_type_keep_their_type():
    table = pd.DataFrame({"count": TIED[:, 0], "size": X[:, 2]})
    floats = make_column_selector(dtype_include=float)
    steps = make_column_transformer((StandardScaler(), floats), remainder="passthrough")
    assert unit_check(make_pipeline(steps, KNeighborsRegressor()), table, AMOUNT).columns == [
        "count"
    ]


def test_a_column_that_the_model_takes_in_no_other_unit_is_named():
    steps = make_column_transformer((OneHotEncoder(categories=[[1, 2, 3, 4]]), [0]), (PCA(), [1]))
    report = unit_check(make_pipeline(steps, Ridge()), TIED, AMOUNT)
    assert (report.refused, report.columns) == ((0,), [1])


@pytest.mark.parametrize("folds", [KFold(2, shuffle=True), PredefinedSplit([0, 1] * 50)])
def test_a_search_is_seeded_throughout_and_nothing_given_is_altered(folds):
    grid = {"step": [DecisionTreeClassifier(max_features=1), RandomForestClassifier(2)]}
    model = make_pipeline(StandardScaler()).set_params(steps=[("step", DecisionTreeClassifier())])
    search = GridSearchCV(model, grid, cv=folds)
    before = pickle.dumps((search, X, LABEL, np.random.get_state()))
    assert unit_check(search, X, LABEL).cause == "none"
    assert pickle.dumps((search, X, LABEL, np.random.get_state())) == before


def test_cluster_numbers_do_not_matter_but_being_left_out_does():
    def moved(before, after):
        pair = (Answers("cluster", labels=np.array(labels)) for labels in (before, after))
        return distances(*pair).tolist()

    assert moved([0, 0, 1, 1, 1], [1, 1, 0, 0, 1]) == [0, 0, 0, 0, 1]
    assert moved([0, 0], [-1, -1]) == [1, 1]


def test_a_wide_table_takes_few_refits():
    wide = np.random.default_rng(1).normal(size=(40, 300))
    others = [j for j in range(300) if j != 123]
    steps = make_column_transformer((StandardScaler(), others), remainder="passthrough")
    report = unit_check(make_pipeline(steps, Ridge()), wide, wide[:, 123])
    assert report.columns == [123] and report.refits < 80
    assert unit_check(Ridge(), wide, wide[:, 123]).refits < 120
    assert unit_check(Ridge(), wide, wide[:, 123], columns=[7]).columns == [7]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((Ridge, X, AMOUNT), {}, "not its class"),
        (("ridge", X, AMOUNT), {}, "not a scikit-learn estimator"),
        ((StandardScaler(), X), {}, "makes no predictions"),
        ((Ridge(), X), {}, "needs y"),
        ((Ridge(), X, AMOUNT[1:]), {}, "100 rows"),
        ((Ridge(), AMOUNT, AMOUNT), {}, "rows and columns"),
        ((Ridge(), np.ones((100, 2)), AMOUNT), {}, "no unit to change"),
        ((SVC(kernel="precomputed"), X @ X.T, LABEL), {}, "precomputed"),
        ((Ridge(), X, AMOUNT), {"columns": ["area"]}, "'area'"),
        ((Ridge(), X, AMOUNT), {"random_state": None}, "random_state"),
    ],
)
def test_bad_input_is_named(arguments, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        unit_check(*arguments, **options)
