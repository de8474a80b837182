"""The principal eigenvector of the supermatrix, by Arnoldi's method."""

import numpy as np

from es_kw.faceting.supermatrix import Supermatrix, multiply
from es_kw.jit import Array, allocating, compiled

# Sᵏ has the same principal eigenvector, and a product costs less than the rest of a step.
POWER = 3
TOLERANCE = 1e-7  # On |Sᵏx - λᵏx| for a unit vector x.
FIRST_STEPS = 8  # Hardly a query needs fewer.
_MOST_SQUARINGS = 50  # That power parts any two eigenvalues that a double can tell apart.
_SETTLED = 1e-13


@allocating
def principal_eigenvector(matrix: Supermatrix, start: Array) -> Array:
    """Of the part of the matrix that the non-zero entries of `start` reach.

    SciPy's ARPACK will not do: when that part is exhausted it goes on from a random vector.
    """
    basis, hessenberg = np.empty((1, len(start))), np.zeros((1, 0))
    length = np.sqrt(_dot(start, start))
    for at in range(len(start)):
        basis[0, at] = start[at] / length
    size, error, weights = 0, np.inf, np.empty(0)
    while error >= TOLERANCE:
        steps = max(FIRST_STEPS, size * 5 // 4)
        if steps >= len(basis):
            basis = _enlarged(basis, 2 * steps + 1, len(start))
            hessenberg = _enlarged(hessenberg, 2 * steps + 1, 2 * steps)
        size = _extend(matrix, basis[: steps + 1], hessenberg, size)
        weights, inner_error = _dominant_eigenvector(hessenberg, size)
        beyond = hessenberg[size, size - 1]
        error = 0.0 if beyond < TOLERANCE else inner_error + beyond * abs(weights[-1])
    vector = np.zeros(len(start))
    for known in range(size):
        for at in range(len(vector)):
            vector[at] += weights[known] * basis[known, at]
    for at in range(len(vector)):
        vector[at] = abs(vector[at])
    return vector


@allocating
def _enlarged(matrix: Array, rows: int, columns: int) -> Array:
    larger = np.zeros((rows, columns))
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            larger[row, column] = matrix[row, column]
    return larger


@allocating
def _dominant_eigenvector(matrix: Array, size: int) -> tuple[Array, float]:
    """Of the matrix's first rows and columns, as a unit vector x, with |Hx - λx|.

    Squaring again and again turns the first column into it.
    """
    power, square = np.empty((size, size)), np.empty((size, size))
    for row in range(size):
        for column in range(size):
            power[row, column] = matrix[row, column]
    vector, product, error = np.empty(size), np.empty(size), np.inf
    for _ in range(_MOST_SQUARINGS):
        _square(power, square)
        power, square = square, power
        for row in range(size):
            vector[row] = power[row, 0]
        length = np.sqrt(_dot(vector, vector))
        for row in range(size):
            vector[row] /= length
            for column in range(size):
                power[row, column] /= length
        for row in range(size):
            product[row] = _dot(vector, matrix[row])
        value = _dot(vector, product)
        for row in range(size):
            product[row] -= value * vector[row]
        error = np.sqrt(_dot(product, product))
        if error < _SETTLED:
            break
    return vector, error


@compiled
def _square(matrix: Array, square: Array) -> None:
    for row in range(len(matrix)):
        for column in range(len(matrix)):
            square[row, column] = 0
        for inner in range(len(matrix)):
            factor = matrix[row, inner]
            for column in range(len(matrix)):
                square[row, column] += factor * matrix[inner, column]


@allocating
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
