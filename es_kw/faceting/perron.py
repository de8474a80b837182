"""The principal eigenvector of the supermatrix, by Arnoldi's method."""

import numpy as np

from es_kw.faceting.sample import Floats
from es_kw.faceting.supermatrix import Supermatrix, multiply
from es_kw.jit import Array, compiled, kernel

# Sᵏ has the same principal eigenvector, and a product costs less than the rest of a step.
POWER = 3
TOLERANCE = 1e-7  # On |Sᵏx - λᵏx| for a unit vector x.
FIRST_STEPS = 16  # Enough for most queries.


def principal_eigenvector(matrix: Supermatrix, start: Floats) -> Floats:
    """Of the part of the matrix that the non-zero entries of `start` reach.

    SciPy's ARPACK will not do: when that part is exhausted it goes on from a random vector.
    """
    basis = (start / np.sqrt(start.dot(start)))[np.newaxis]
    hessenberg = np.zeros((1, 0))
    while True:
        done = len(basis) - 1
        steps = max(FIRST_STEPS, done * 4 // 3)
        longer, larger = np.empty((steps + 1, len(start))), np.zeros((steps + 1, steps))
        longer[: done + 1], larger[: done + 1, :done] = basis, hessenberg
        size = _extend(matrix, longer, larger, done)
        basis, hessenberg = longer[: size + 1], larger[: size + 1, :size]
        values, vectors = np.linalg.eig(hessenberg[:-1])
        best = values.real.argmax()
        if hessenberg[-1, -1] * abs(vectors[-1, best]) < TOLERANCE:
            vector: Floats = np.abs(vectors[:, best].real.dot(basis[:-1]))
            return vector


@kernel
def _extend(matrix: Supermatrix, basis: Array, hessenberg: Array, done: int) -> int:
    """Fill the Krylov basis, or stop where the matrix leads nowhere new. Return its size."""
    for size in range(done + 1, len(basis)):
        vector = basis[size - 1]
        for _ in range(POWER):
            vector = multiply(matrix, vector)
        for _ in range(2):  # One pass loses orthogonality near the end.
            for known in range(size):
                along = _dot(basis[known], vector)
                hessenberg[known, size - 1] += along
                for at in range(len(vector)):
                    vector[at] -= along * basis[known, at]
        norm = hessenberg[size, size - 1] = np.sqrt(_dot(vector, vector))
        if norm < TOLERANCE:
            return size
        for at in range(len(vector)):
            basis[size, at] = vector[at] / norm
    return len(basis) - 1


@compiled
def _dot(one: Array, other: Array) -> float:
    """Numba's np.dot would load SciPy, which takes longer than a whole call."""
    # Four sums side by side, so that no addition waits for the one before it.
    a = b = c = d = 0.0
    rest = len(one) % 4
    for at in range(rest):
        a += one[at] * other[at]
    for at in range(rest, len(one), 4):
        a, b = a + one[at] * other[at], b + one[at + 1] * other[at + 1]
        c, d = c + one[at + 2] * other[at + 2], d + one[at + 3] * other[at + 3]
    return a + b + c + d
