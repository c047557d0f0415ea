"""The tables in lesson files."""

import subprocess
import sys

import pytest

import mlr_core as mlr
from mlr_core.data.dataset import are_same
from mlr_core.lab.lessons import tables


def test_a_written_table_comes_back_exactly_even_with_names_that_an_upload_would_tidy():
    labels = [" oak", "Oak ", "NA", "1.0", "'elm'", "#REF!", "Total", 'a "b", c;\nd']
    X = [[1.234, n * 1e-7] for n in range(len(labels))]
    data = mlr.Dataset(X, labels, [" Wide  gap", "c#x"], counts=[1.125, *range(1, len(labels))])
    again = tables.read(tables.write(data))
    assert are_same(again, data) and again.feature_names == data.feature_names


@pytest.mark.parametrize("cell", ["1,234", "", "nan"])
def test_a_cell_that_is_no_plain_number_is_refused(cell):
    with pytest.raises(mlr.DataError, match="is not a plain number"):
        tables.read(f"x;class\n1;a\n{cell};b\n")


def test_the_reader_is_loaded_late_and_needs_none_of_the_libraries_for_files():
    script = """
import sys
sys.modules.update(dict.fromkeys(["bs4", "xlrd", "python_calamine", "pandas"]))
from mlr_core.lab.lessons import file, tables
file.built_in()
assert "mlr_core.data.reading.grid" not in sys.modules
assert tables.read("x,class\\n1,a\\n2,b").X.tolist() == [[1], [2]]
"""
    subprocess.run([sys.executable, "-c", script], check=True)
