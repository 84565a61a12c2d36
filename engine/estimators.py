"""scikit-learn estimators over the engine, with samples in rows. They need the `sklearn` extra."""

from typing import Any, Self

import numpy as np

try:
    from sklearn.base import (  # type: ignore[import-untyped]
        BaseEstimator,
        ClassifierMixin,
        ClassNamePrefixFeaturesOutMixin,
        TransformerMixin,
    )
    from sklearn.utils import check_array, check_random_state  # type: ignore[import-untyped]
    from sklearn.utils.multiclass import check_classification_targets  # type: ignore[import-untyped]
    from sklearn.utils.validation import (  # type: ignore[import-untyped]
        check_is_fitted,
        check_non_negative,
        validate_data,
    )
except ImportError as error:
    raise ImportError(
        "engine.estimators needs scikit-learn; install it, or lsqlab's `sklearn` extra."
    ) from error

from engine.arrays import Floats
from engine.checks import MAX_SEED, whole_number
from engine.kernels.threads import parallel_map
from engine.nmf import factorize
from engine.nmf.data import checked
from engine.nmf.transform import weights

_INPUT: dict[str, Any] = {"accept_sparse": ("csr", "csc"), "dtype": (np.float64, np.float32)}


class NMF(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Non-negative matrix factorisation: X ≈ `transform(X) @ components_`.

    X may be sparse. NaN in a dense X is a missing value, which the fit leaves out.

    Parameters
    ----------
    n_components : int, optional
        k. The default is the smaller side of X.
    method, sparsity, init, tol, max_iter
        `method`, `sparsity`, `start`, `tolerance` and `max_iterations` of `factorize`.
    random_state : int, RandomState or None, default 0
        Draws the start.

    Attributes
    ----------
    components_ : array of shape (n_components_, n_features_in_)
    n_components_, n_iter_ : int
    reconstruction_err_ : float
        The Frobenius norm of the training residual.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        method: str = "hals",
        sparsity: float = 0.0,
        init: str = "random",
        tol: float = 1e-3,
        max_iter: int = 500,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.method = method
        self.sparsity = sparsity
        self.init = init
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: object = None) -> Self:
        """Learn the components of X (samples × features). `y` is ignored."""
        data = checked(self._columns(X, reset=True), "X")
        found = factorize(
            data,
            min(data.shape) if self.n_components is None else self.n_components,
            self.method,
            _seed(self.random_state),
            sparsity=self.sparsity,
            start=self.init,
            tolerance=self.tol,
            max_iterations=self.max_iter,
        )
        self.components_, self.n_iter_ = found.W.T, found.iterations
        self.n_components_ = self._n_features_out = len(self.components_)
        self.reconstruction_err_ = found.error * float(_squared_lengths(data.values.T).sum()) ** 0.5
        return self

    def transform(self, X: Any) -> Floats:
        """Return each sample's best non-negative weights (samples × components)."""
        check_is_fitted(self)
        data = checked(self._columns(X, reset=False), "X")
        return weights(self.components_.T, data, self.sparsity).T.astype(data.values.dtype)

    def inverse_transform(self, X: Any) -> Floats:
        """Return the samples that the weights X stand for."""
        check_is_fitted(self)
        return np.asarray(check_array(X, **_INPUT) @ self.components_)

    def _columns(self, X: Any, reset: bool) -> Any:
        X = validate_data(self, X, reset=reset, ensure_all_finite="allow-nan", **_INPUT)
        if isinstance(X, np.ndarray) and (blank := np.isnan(X)).any():
            X = np.ma.array(np.where(blank, 0, X), mask=blank)
        check_non_negative(X, "NMF")
        return X.T

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class SubspaceClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """One NMF basis for each class; a sample goes to the basis that leaves the least residual.

    Parameters
    ----------
    n_components : int, default 10
        Parts in each basis. A class gets no more than it has samples, and fewer than there are
        features, since a basis that spans every feature would fit any sample.
    non_negative : bool, default False
        Whether a sample's weights are held to zero or more when it is classified.
    method, tol, max_iter
        `method`, `tolerance` and `max_iterations` of `factorize`.
    random_state : int, RandomState or None, default 0
        Draws the starts.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    components_ : list of arrays of shape (parts, n_features_in_)
        Each class's basis.
    n_iter_ : array of shape (n_classes,)
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        non_negative: bool = False,
        method: str = "hals",
        tol: float = 0.01,
        max_iter: int = 500,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.non_negative = non_negative
        self.method = method
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learn a basis from each class's rows of X (samples × features)."""
        X, y = validate_data(self, X, y, **_INPUT)
        check_non_negative(X, "SubspaceClassifier")
        check_classification_targets(y)
        k = min(whole_number(self.n_components, "n_components", 1, 10**9), max(X.shape[1] - 1, 1))
        self.classes_, labels = np.unique(y, return_inverse=True)
        seed = _seed(self.random_state)
        options: dict[str, Any] = {"tolerance": self.tol, "max_iterations": self.max_iter}

        def learn(label: int) -> Any:
            A = X[np.flatnonzero(labels == label)].T
            return factorize(A, min(k, A.shape[1]), self.method, seed, **options)

        fits = parallel_map(learn, range(len(self.classes_)))
        self.components_ = [found.W.T for found in fits]
        self.n_iter_ = np.array([found.iterations for found in fits])
        return self

    def residuals(self, X: Any) -> Floats:
        """Return the least squared error of each sample under each basis (samples × classes)."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, **_INPUT)
        check_non_negative(X, "SubspaceClassifier")
        data = checked(X.T, "X")

        def explained(basis: Floats) -> Floats:
            span, sizes, rotation = np.linalg.svd(basis.T.astype(np.float64), full_matrices=False)
            if self.non_negative:
                fitted = (sizes[:, None] * rotation @ weights(basis.T, data)).T
            else:
                fitted = X @ span[:, sizes > np.finfo(basis.dtype).eps ** 0.5 * sizes[0]]
            return _squared_lengths(fitted)

        # At the minimum, the fit and its residual are at right angles.
        fits = np.column_stack(parallel_map(explained, self.components_))
        return np.asarray(_squared_lengths(X)[:, None] - fits).clip(0)

    def decision_function(self, X: Any) -> Floats:
        """Return the negated residuals; with two classes, the second's lead over the first."""
        scores = -self.residuals(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Any:
        """Return the class with the least residual, for each sample."""
        nearest = self.residuals(X).argmin(axis=1)
        return self.classes_[nearest]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.input_tags.sparse = True
        # It tells classes apart by direction alone, which blobs in two dimensions defeat.
        tags.classifier_tags.poor_score = True
        return tags


def _seed(random_state: Any) -> int:
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(MAX_SEED, dtype=np.int64))


def _squared_lengths(rows: Any) -> Floats:
    rows = rows.astype(np.float64, copy=False)
    squares = rows * rows if isinstance(rows, np.ndarray) else rows.multiply(rows)
    return np.asarray(squares.sum(axis=1)).ravel()
