import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.ndimage import median_filter

from engine.dsp import ranks
from engine.dsp.compiled import kernel

# With repeats, zeros and a wide range, which is where a search over bits could go astray.
VALUES = st.sampled_from([0, 1, 2.0**-100, 2.0**100]) | st.floats(0, 100, width=32).map(abs)
ROWS = arrays(np.float32, st.integers(1, 90), elements=VALUES)
TABLES = arrays(np.float32, st.tuples(st.integers(1, 70), st.integers(1, 20)), elements=VALUES)

median_of, column_medians, running_median = (
    kernel(part.py_func) for part in (ranks.median_of, ranks.column_medians, ranks.running_median)
)


@given(ROWS)
def test_the_median_is_numpys(values):
    assert median_of(values) == np.median(values)


@given(TABLES)
def test_columns_are_sorted_for_their_medians(table):
    ordered, medians = table.copy(), np.empty(table.shape[1], np.float32)
    column_medians(ordered, medians)
    assert (ordered == np.sort(table, axis=0)).all()
    assert medians == pytest.approx(np.median(table, axis=0))


@given(ROWS, st.integers(0, 40))
def test_the_running_median_is_scipys(values, half):
    medians = np.empty_like(values)
    running_median(values, 2 * half + 1, medians)
    assert (medians == median_filter(values[None], (1, 2 * half + 1), mode="nearest")[0]).all()
