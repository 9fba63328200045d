import pickle
import re
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from bs4 import BeautifulSoup
from scipy import sparse
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor

from scalebook.advice import advise, links
from scalebook.advice.paired import repeated_folds
from scalebook.advice.treatments import BOUNDS, GAPS, TREATMENTS
from scalebook.experiments.following import ByTheChart, problems
from scalebook.site import sources

pytestmark = pytest.mark.filterwarnings("error")
ROWS = 120
Y = np.random.default_rng(1).normal(size=ROWS)


def mixed():
    """Each column is named after the treatment that it should get."""
    random = np.random.default_rng(0)
    normal, group = random.normal(size=ROWS), np.arange(ROWS) % 2
    columns = {
        "ordinary": np.where(np.arange(ROWS) == 3, np.nan, random.uniform(0, 100, ROWS)),
        "two values": 3 + 4 * (normal > 0),
        "mostly zeros": np.where(normal > 0.5, np.exp(normal), 0),
        "powers of ten": 10**normal,
        "skewed": 100 - np.exp(normal),
        "wild values": np.where(np.arange(ROWS) == 0, 1000, normal),
        "one-hot": group,
        "one-hot 2": 1 - group,
        "constant": np.full(ROWS, 7.0),
    }
    return {name: values.tolist() for name, values in columns.items()} | {
        "categories": ["red", "green", None] * (ROWS // 3),
        "identifier": [f"id{i}" for i in range(ROWS)],
        "date": [None] + [date(2020, 1, 1) + timedelta(i) for i in range(1, ROWS)],
    }


def as_rows(columns):
    return [list(row) for row in zip(*columns.values(), strict=True)]


CONTAINERS = {
    "pandas": pd.DataFrame,
    "nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "years": lambda columns: pd.DataFrame(as_rows(columns), columns=range(2012, 2000, -1)),
    "polars": pl.DataFrame,
    "pyarrow": pa.table,
    "list": as_rows,
    "array": lambda columns: np.array(as_rows(columns), dtype=object),
}


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
def test_every_container_gets_the_same_advice_and_numbers(container):
    X, frame = container(mixed()), pd.DataFrame(mixed())
    advice = advise(X)
    assert [r.treatment for r in advice.reasons.values()] == [n.removesuffix(" 2") for n in frame]
    assert np.allclose(advice.fit_transform(X), advise(frame).fit_transform(frame))
    assert np.allclose(advice.transform(X), advice.fit_transform(X))
    assert advice.set_output(transform="pandas").fit_transform(X).shape == (ROWS, 12)


def test_it_is_an_ordinary_unfitted_column_transformer():
    X = pd.DataFrame(mixed(), index=range(500, 500 + ROWS))
    advice = advise(X)
    assert isinstance(advice, ColumnTransformer)
    with pytest.raises(NotFittedError):
        advice.transform(X)
    assert clone(advice).reasons == advice.reasons
    pipeline = make_pipeline(advice, Ridge())
    assert cross_val_score(pipeline, X, X["skewed"], cv=2).min() > 0.5
    assert "Ridge" in pipeline._repr_html_()
    out = advice.set_output(transform="pandas").fit_transform(X)
    assert list(out) == [*list(X)[:8], "categories=", "categories=green", "categories=red", "date"]
    assert list(out) == list(advice.get_feature_names_out()) and out.index.equals(X.index)
    assert pickle.loads(pickle.dumps(advice)).transform(X[X.columns[::-1]]).equals(out)
    assert advice.set_output(transform="polars").fit_transform(X).columns == list(out)


def test_it_gives_the_numbers_of_the_chapters_chart():
    for rows, _ in problems(rows=200).values():
        assert np.allclose(advise(rows).fit_transform(rows), ByTheChart().fit_transform(rows))


@pytest.mark.parametrize("value", [0, -1e9, 1e100, None])
def test_values_that_training_never_had_give_finite_output(value):
    X = pd.DataFrame(mixed()).assign(flat=[5.0] * 100 + list(range(6, 26)))
    new = X.assign(**dict.fromkeys(X.select_dtypes("number"), value), categories="new", date=None)
    out = advise(X).set_output(transform="pandas").fit(X).transform(new)
    assert np.isfinite(out).all(axis=None) and not out.filter(like="categories").any(axis=None)
    assert np.isfinite(advise(X).fit(new).transform(X.head())).all()


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_unit_does_not_matter(unit):
    X = pd.DataFrame(mixed()).iloc[:, :6]
    assert np.allclose(
        advise(X * unit).fit_transform(X * unit), advise(X).fit_transform(X), atol=1e-4
    )


def test_text_is_read_for_what_it_holds():
    X = pd.DataFrame(
        {
            "amount": ["1.5", "2", "", "3"],
            "postcode": ["01", "02", "03", "01"],
            "day": ["2020-01-01", "2020-03-01", None, "2021-01-01"],
            "code": pd.Categorical([1, 2, 3, 1]),
            "wait": pd.to_timedelta([1, 2, None, 3], unit="D"),
            "flag": [True, False, None, True],
            "empty": None,
        }
    )
    advice = advise(X)
    expected = [
        "ordinary",
        "categories",
        "date",
        "categories",
        "ordinary",
        "two values",
        "constant",
    ]
    assert [reason.treatment for reason in advice.reasons.values()] == expected
    assert np.allclose(advice.fit(X).transform(X.assign(code=[1.0, 2, 3, 1])), advice.transform(X))


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_matrix, sparse.csc_array])
def test_a_sparse_table_keeps_its_zeros(form):
    X = form(sparse.random(ROWS, 70, density=0.1, random_state=0) * 50)
    out = advise(X).fit_transform(X)
    assert out.nnz == X.nnz and np.allclose(out.toarray().max(axis=0), 1)
    advice = advise(X, Y > 0, LogisticRegression(), rounds=1)
    assert len(advice.comparison) == 3 and "other 10 columns" in str(advice)


def test_the_model_answers_the_charts_first_questions():
    X = np.column_stack([np.exp(Y), 1e12 + Y])
    trees = advise(X, estimator=DecisionTreeRegressor())
    assert [reason.treatment for reason in trees.reasons.values()] == ["trees", "tiny gaps"]
    assert (trees.fit_transform(X)[:, 0] == X[:, 0]).all()
    assert advise(X, estimator=LinearRegression()).reasons[0].letter == "B"
    assert advise(X, Y > 0, MultinomialNB()).fit(X).transform(-X).min() == 0
    assert advise(X, Y > 0, KMeans()).comparison is None


def test_only_a_clear_gain_displaces_the_z_score():
    rows, target = problems(rows=300)["powers of ten"]
    assert advise(rows, target, KNeighborsRegressor()).choice == "chart"
    straight = advise(np.exp(Y)[:, None], np.exp(Y), Ridge())
    assert straight.choice == "z-score" and straight.comparison["verdict"]["chart"] == "worse"
    noise = advise(rows[:ROWS], Y, KNeighborsRegressor())
    assert noise.choice == "z-score" and "cannot tell" in noise.verdict


def test_each_fold_is_scored_as_if_its_test_rows_did_not_exist():
    X = pd.DataFrame(mixed())  # one row alone makes a column wild, so the rules differ by fold
    model, letters = KNeighborsRegressor(), set()
    scores = advise(X, Y, model, rounds=1).scores["chart"]
    for score, (train, test) in zip(scores, repeated_folds(1).split(X), strict=True):
        advice = advise(X.iloc[train])
        letters.add(advice.reasons["wild values"].letter)
        pipeline = make_pipeline(advice, model).fit(X.iloc[train], Y[train])
        assert score == pytest.approx(pipeline.score(X.iloc[test], Y[test]))
    assert len(letters) > 1


def test_every_link_is_a_published_address():
    published = (Path(__file__).parents[1] / "site" / "published.txt").read_text().split()
    assert all(treatment.evidence for treatment in TREATMENTS.values())
    for evidence in (GAPS, BOUNDS, *(e for t in TREATMENTS.values() for e in t.evidence)):
        assert links.address(evidence, "../").removeprefix("../") in published


def test_links_lead_to_the_configured_site(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "home", lambda: tmp_path)
    for setting, start in [('""', "02-z-score.ipynb#"), ("/book/ # here", "/book/chapters/02-z")]:
        (tmp_path / "_config.yml").write_text(f"html:\n  baseurl: {setting}\n")
        assert advise(Y[:, None]).reasons[0].evidence[0].link.startswith(start)


def test_the_table_has_pictures_and_links_and_keeps_names_as_text():
    name = '"><script>x</script>'
    advice = advise(pd.DataFrame(mixed()).rename(columns={"ordinary": name}))
    page = BeautifulSoup(advice._repr_mimebundle_()["text/html"], "html.parser")
    rows = page.select("tbody tr")
    assert not page.script and rows[0].b.text == name and all(row.a for row in rows)
    assert [image["alt"].split(":")[0] for image in rows[0]("img")] == [
        f"{name} before",
        f"{name} after",
    ]
    assert "bounded by 0 and 100" in rows[0].text and "Missing in 1 of" in rows[0].text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, 2, 3],), "must be a table"),
        (([[1, 2], [3]],), "equal length"),
        ((np.zeros((0, 2)),), "empty"),
        (([[1], [1]],), "constant"),
        (([[2**63 - 2], [2**63 - 1]],), "Subtract"),
        ((pl.LazyFrame({"a": [1, 2]}),), "lazy"),
        ((pd.DataFrame({"a": [1, np.inf]}),), "'a'"),
        ((pl.DataFrame({"a": [[1], [2]]}),), "'a'"),
        ((pd.DataFrame({"a": [1j, 2]}),), "complex"),
        ((pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]),), "more than one"),
        (([[1], [2]], [1], Ridge()), "y has shape"),
        (([[1], [2]], [1, None], Ridge()), "y has missing"),
        (([[1], [2]], [1, 2], Ridge), "such as Ridge()"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=re.escape(cause)):
        advise(*arguments)


def test_other_columns_than_the_advised_ones_are_refused():
    X = pd.DataFrame({2020: Y, 2021: np.exp(Y)})
    with pytest.raises(ValueError, match="order"):
        advise(X).fit(X[[2021, 2020]])
    with pytest.raises(ValueError, match="for 2 columns"):
        advise(X).fit(np.ones((3, 3)))
