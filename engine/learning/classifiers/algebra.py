"""Kernel arithmetic that leaves the GIL free, which SciPy's own LAPACK wrappers do not."""

import ctypes

import numpy as np
import scipy.linalg.cython_lapack  # noqa: F401  (loads the library whose routines are called below)
from numba.extending import get_cython_function_address

from engine.curve import Array
from engine.dsp.compiled import kernel

CHUNK_ROWS = 512
_FEW_ROWS = 32  # for which a matrix product spends longer on preparing than on multiplying


def squared_distances(rows: Array, others: Array) -> Array:
    if len(rows) <= _FEW_ROWS and rows.dtype == others.dtype == np.float32:
        return _term_by_term(*(np.require(each, requirements=["C", "W"]) for each in (rows, others)))
    rows, others = np.asarray(rows, np.float64), np.asarray(others, np.float64)
    distances = (-2 * rows) @ others.T
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", others, others)
    return np.maximum(distances, 0, out=distances)


@kernel
def _term_by_term(rows: Array, others: Array) -> Array:
    distances = np.empty((len(rows), len(others)))
    for other in range(len(others)):
        for row in range(len(rows)):
            total = np.float32(0)
            for i in range(min(rows.shape[1], others.shape[1])):
                gap = rows[row, i] - others[other, i]
                total += gap * gap
            distances[row, other] = total
    return distances


def rbf(distances: Array, g: float) -> Array:
    # The cap keeps products of kernel values out of the denormal range, where arithmetic crawls.
    exponents = np.maximum(distances * -g, -60.0)
    return np.exp(exponents, out=exponents)


def solve_positive(matrix: Array, right: Array) -> Array:
    """Solves a symmetric positive definite system. Overwrites `matrix`, and reads its upper triangle only."""
    solution = np.array(right, np.float64, order="F")
    size = len(matrix)
    _lapack("dposv", size, solution.shape[1], np.ascontiguousarray(matrix, np.float64), size, solution, size)
    return solution


def inverse_factor(matrix: Array) -> Array:
    """The upper triangular R for which R R' is the inverse of `matrix`, which is overwritten."""
    matrix = np.ascontiguousarray(matrix, np.float64)
    _lapack("dpotrf", len(matrix), matrix, len(matrix))
    _lapack("dtrtri", b"N", len(matrix), matrix, len(matrix))
    return np.triu(matrix)


def _lapack(name: str, *arguments: int | bytes | Array) -> None:
    """Fortran's lower triangle is NumPy's upper one."""
    status = ctypes.c_int()
    pointers = [_pointer(argument) for argument in (b"L", *arguments)]
    prototype = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * (len(pointers) + 1))
    prototype(get_cython_function_address("scipy.linalg.cython_lapack", name))(
        *pointers, ctypes.byref(status)
    )
    if status.value:
        raise np.linalg.LinAlgError(f"{name} failed with status {status.value}")  # not shown


def _pointer(argument: int | bytes | Array) -> object:
    if isinstance(argument, int):
        return ctypes.byref(ctypes.c_int(argument))
    return argument if isinstance(argument, bytes) else argument.ctypes.data
