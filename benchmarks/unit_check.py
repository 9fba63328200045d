"""`unit_check` beside what the book proves, for each model bare and behind a scaler.

    python benchmarks/unit_check.py [--second-set] [--seeds 20] [--first-seed 0]

The seed picks the table, its rows and the scaler. The exit status is 1 on any disagreement.
"""

import argparse
import sys
import time
from collections import Counter

import numpy as np
from sklearn import (
    cluster,
    config_context,
    datasets,
    ensemble,
    linear_model,
    neighbors,
    preprocessing,
    svm,
    tree,
)
from sklearn.base import is_regressor
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.kernel_ridge import KernelRidge
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline

from scalebook.advice import unit_check
from scalebook.scalers import MinMax, ZScore

ROWS, COLUMNS = 120, 4
SCALERS = [preprocessing.StandardScaler, ZScore, preprocessing.MinMaxScaler, MinMax]

# Each model with whether it depends on units. None of them is given a seed.
FIRST_SET = [
    (linear_model.LinearRegression(), False),
    (linear_model.LogisticRegression(C=np.inf), False),
    (linear_model.LogisticRegression(C=1e30, solver="liblinear"), False),
    (LinearDiscriminantAnalysis(), False),
    (GaussianNB(var_smoothing=0), False),
    (tree.DecisionTreeClassifier(), False),
    (ensemble.RandomForestRegressor(5), False),
    (ensemble.GradientBoostingClassifier(n_estimators=5), False),
    (linear_model.Ridge(), True),
    (linear_model.Lasso(), True),
    (linear_model.LogisticRegression(), True),
    (svm.SVC(), True),
    (neighbors.KNeighborsClassifier(), True),
    (cluster.KMeans(3), True),
    (cluster.AgglomerativeClustering(3), True),
    (make_pipeline(PCA(2), LinearDiscriminantAnalysis()), True),
    (MLPClassifier((8,), max_iter=10), True),
]
SECOND_SET = [
    (tree.DecisionTreeRegressor(), False),
    (ensemble.ExtraTreesClassifier(5), False),
    (ensemble.AdaBoostClassifier(n_estimators=5), False),
    (ensemble.HistGradientBoostingRegressor(max_iter=5), False),
    (ensemble.BaggingRegressor(linear_model.LinearRegression(), 3), False),
    (linear_model.TweedieRegressor(power=0, alpha=0), False),
    (linear_model.LogisticRegression(C=np.inf, solver="newton-cg"), False),
    (linear_model.ElasticNet(), True),
    (linear_model.RidgeClassifier(), True),
    (linear_model.SGDClassifier(), True),
    (svm.LinearSVC(), True),
    (svm.SVR(), True),
    (KernelRidge(), True),
    (neighbors.KNeighborsRegressor(1), True),
    (cluster.DBSCAN(), True),
    (MLPRegressor(hidden_layer_sizes=(8,), max_iter=10), True),
]


def table(seed):
    """Its name, X, and a numeric target. Above the median is the class of a classifier."""
    rng = np.random.default_rng(seed)
    name = ["ties", "mixed scales", "diabetes", "tumours", "wine"][seed % 5]
    if name == "ties":
        X = rng.integers(0, 5, (ROWS, COLUMNS))
    elif name == "mixed scales":
        X = (rng.normal(size=(ROWS, COLUMNS)) + 2) * 10 ** rng.uniform(-3, 4, COLUMNS)
    else:
        if name == "diabetes":
            X = datasets.load_diabetes(scaled=False).data
        else:
            X = (datasets.load_wine if name == "wine" else datasets.load_breast_cancer)().data
        X = X[rng.permutation(len(X))[:ROWS]][:, rng.permutation(X.shape[1])[:COLUMNS]]
    # The noise keeps the classes from being separable, so that a best logistic fit exists.
    signal = preprocessing.scale(preprocessing.scale(X) @ rng.normal(size=COLUMNS))
    return name, X, 10 * (signal + rng.normal(size=ROWS))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--second-set", action="store_true")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    tables = {s: table(s) for s in range(options.first_seed, options.first_seed + options.seeds)}
    wrong, total, refits = Counter(), Counter(), []
    for model, depends in SECOND_SET if options.second_set else FIRST_SET:
        causes = Counter()
        for seed, (name, X, target) in tables.items():
            y = target if is_regressor(model) else target > np.median(target)
            scaled = make_pipeline(SCALERS[seed % len(SCALERS)](), model)
            for form, tried, expected in (("bare", model, depends), ("scaled", scaled, False)):
                report = unit_check(tried, X, y, random_state=seed)
                causes[f"{form}: {report.cause}"] += 1
                total[expected] += 1
                refits.append(report.refits)
                if report.depends_on_units != expected:
                    wrong[expected] += 1
                    print(f"  DISAGREES with seed {seed}, {name}: {report}")
        print(" ".join(repr(model).split()), dict(sorted(causes.items())), flush=True)
    print(
        f"False alarms: {wrong[False]} of {total[False]}. Missed: {wrong[True]} of {total[True]}."
    )
    print(f"Refits: median {np.median(refits):.0f}, most {max(refits)}.")
    print(f"CPU: {time.process_time():.0f} s")
    return int(wrong.total() > 0)


if __name__ == "__main__":
    with config_context(skip_parameter_validation=True):
        sys.exit(main())
