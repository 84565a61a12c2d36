import numpy as np
import pytest
import scipy.optimize
from sklearn.datasets import load_digits
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from engine.estimators import NMF, SubspaceClassifier


@pytest.mark.parametrize(
    "estimator", [NMF(), NMF(2), SubspaceClassifier(), SubspaceClassifier(non_negative=True)]
)
def test_scikit_learns_conventions(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_nmf_in_a_pipeline_and_a_grid_search():
    X, y = load_digits(return_X_y=True, as_frame=True)
    pipeline = make_pipeline(NMF().set_output(transform="pandas"), RidgeClassifier())
    search = GridSearchCV(pipeline, {"nmf__n_components": [2, 20]}, cv=3).fit(X, y)
    assert search.best_params_ == {"nmf__n_components": 20} and search.best_score_ > 0.8
    model = search.best_estimator_[0]
    residual = X.to_numpy() - model.inverse_transform(model.transform(X))
    assert np.linalg.norm(residual) == pytest.approx(model.reconstruction_err_, rel=1e-3)


def test_the_classifier_reads_digits_by_least_residual():
    X, y = load_digits(return_X_y=True)
    search = GridSearchCV(SubspaceClassifier(), {"n_components": [1, 8]}, cv=3).fit(X, y)
    assert search.best_params_ == {"n_components": 8} and search.best_score_ > 0.94
    model = search.best_estimator_
    free = [np.linalg.lstsq(basis.T, X[0])[1][0] for basis in model.components_]
    np.testing.assert_allclose(model.residuals(X[:1])[0], free)
    held = [scipy.optimize.nnls(basis.T, X[0])[1] ** 2 for basis in model.components_]
    np.testing.assert_allclose(model.set_params(non_negative=True).residuals(X[:1])[0], held)
