"""Penalised fitting, as the ranker and the edges do it."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from annotator.features.arrays import Floats, Ints

_CORRECTIONS, _TOLERANCE = 5, 1e-4  # of L-BFGS


def without_empty_columns(rows: csr_array) -> tuple[csr_array, Ints]:
    """Return the rows without the columns that none of them uses, and the columns that are left."""
    used = np.bincount(rows.indices, minlength=rows.shape[1]) > 0
    numbers = (used.cumsum() - 1).astype(rows.indices.dtype)
    return csr_array((rows.data, numbers[rows.indices], rows.indptr), (rows.shape[0], used.sum())), np.flatnonzero(used)


def minimize_with_l2(loss: Callable[[Floats], tuple[float, Floats]], size: int, steps: int) -> Floats:
    """Return the `size` weights that minimise `loss` plus half their squared norm. `loss` also returns its gradient."""

    def penalised(weights: Floats) -> tuple[float, Floats]:
        value, gradient = loss(weights.astype(np.float32))
        return value + float(weights @ weights) / 2, gradient + weights

    options = {"maxiter": steps, "maxcor": _CORRECTIONS, "ftol": _TOLERANCE}
    return minimize(penalised, np.zeros(size), jac=True, method="L-BFGS-B", options=options).x.astype(np.float32)
