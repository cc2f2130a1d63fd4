"""Kernel arithmetic in NumPy. SciPy's solvers hold the GIL, so threads could not share a search with them."""

import numpy as np
from numpy.typing import DTypeLike
from scipy.linalg.lapack import dpotrf, dtrtri

from engine.core.curve import Array

CHUNK_ROWS = 512
_SMALL = 64  # SciPy inverts this many rows too quickly to hold up other threads


def squared_distances(rows: Array, others: Array, precision: DTypeLike = np.float64) -> Array:
    rows, others = np.asarray(rows, precision), np.asarray(others, precision)
    distances = (-2 * rows) @ others.T
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", others, others)
    return np.maximum(distances, 0, out=distances)


def rbf(distances: Array, g: float) -> Array:
    # The cap keeps products of kernel values out of the denormal range, where arithmetic crawls.
    exponents = np.maximum(distances * -float(g), -20.0 if distances.dtype == np.float32 else -60.0)
    return np.exp(exponents, out=exponents)


def inverse_factor(matrix: Array) -> Array:
    """Overwrite the upper triangle of a positive definite matrix with the R for which R R' is its inverse.

    What lies below the diagonal is not read, and becomes zero. The matrix is returned.
    """
    if len(matrix) <= _SMALL:
        factor, failed = dpotrf(matrix)
        if failed:
            raise np.linalg.LinAlgError("The matrix is not positive definite")  # not shown
        matrix[:] = dtrtri(factor)[0]
        return matrix
    half = len(matrix) // 2
    first = inverse_factor(matrix[:half, :half])
    coupling = first.T @ matrix[:half, half:]
    matrix[half:, half:] -= coupling.T @ coupling
    matrix[:half, half:] = first @ -coupling @ inverse_factor(matrix[half:, half:])
    matrix[half:, :half] = 0
    return matrix


def solve_positive(matrix: Array, right: Array) -> Array:
    """Solve a positive definite system, of which only the upper triangle is read. `matrix` is overwritten."""
    factor = inverse_factor(matrix)
    return factor @ (factor.T @ right)
