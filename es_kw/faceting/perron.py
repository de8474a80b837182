"""The principal eigenvector of a non-negative matrix that is known only by its product."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dgeev

from es_kw.faceting.sample import Floats

# Sᵏ has the same principal eigenvector, and a product costs less than the rest of a step.
POWER = 3
TOLERANCE = 1e-7  # On |Sᵏx - λᵏx| for a unit vector x.
FIRST_STEPS = 16  # Enough for most queries.


def principal_eigenpair(
    multiply: Callable[[Floats], Floats], start: Floats
) -> tuple[float, Floats]:
    """Arnoldi's method, on the part of the matrix that the non-zero entries of `start` reach.

    SciPy's ARPACK will not do: when that part is exhausted it goes on from a random vector.
    """
    basis = (start / np.sqrt(start.dot(start)))[np.newaxis]
    hessenberg = np.zeros((1, 0))
    while True:
        basis, hessenberg = _extend(multiply, basis, hessenberg)
        values, _, _, vectors, _ = dgeev(hessenberg[:-1], compute_vl=False)
        best = values.argmax()
        if hessenberg[-1, -1] * abs(vectors[-1, best]) < TOLERANCE:
            return float(values[best]) ** (1 / POWER), np.abs(vectors[:, best].dot(basis[:-1]))


def _extend(
    multiply: Callable[[Floats], Floats], old_basis: Floats, old_hessenberg: Floats
) -> tuple[Floats, Floats]:
    """Grow the Krylov basis by a third, or until the matrix leads nowhere new."""
    done = len(old_basis) - 1
    steps = max(FIRST_STEPS, done * 4 // 3)
    basis = np.zeros((steps + 1, old_basis.shape[1]))
    hessenberg = np.zeros((steps + 1, steps))
    basis[: done + 1] = old_basis
    hessenberg[: done + 1, :done] = old_hessenberg
    for size in range(done + 1, steps + 1):
        known = basis[:size]
        vector = known[-1]
        for _ in range(POWER):
            vector = multiply(vector)
        along = known.dot(vector)
        vector -= along.dot(known)
        vector -= known.dot(vector).dot(known)  # One pass loses orthogonality near the end.
        hessenberg[:size, size - 1] = along
        hessenberg[size, size - 1] = norm = vector.dot(vector) ** 0.5
        if norm < TOLERANCE:
            return basis[: size + 1], hessenberg[: size + 1, :size]
        np.divide(vector, norm, out=basis[size])
    return basis, hessenberg
