"""The reader in a browser, which has no pandas, scipy or Pillow."""

import io
import subprocess
import sys

import pytest
import xlwt

from mlr_core.lab.own_data.upload import open_upload
from tests.core.workbooks import xlsx

BLOCKED = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "pyarrow", "scipy", "PIL", *sys.argv[1:]]))
from mlr_core import DataError
from mlr_core.data.writing import dataset_csv
from mlr_core.lab.own_data.upload import open_upload

upload = open_upload("trees", sys.stdin.buffer.read())
try:
    rows = dataset_csv(upload.data).decode("utf-8-sig").split()
    print(rows, upload.classes, upload.found.selection.dropped)
except DataError as refusal:
    print(refusal)
"""
ROWS = [["length", "width", "kind"], [1.5, 20, "oak"], [2.5, "NA", "oak"], [0.5, 12, "elm"], [4, 9, "elm"]]
CSV = "\n".join(",".join(map(str, row)) for row in ROWS).encode()


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Trees")
    for line, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(line, column, cell)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def read_without(libraries, content):
    command = [sys.executable, "-X", "utf8", "-c", BLOCKED, *libraries]
    return subprocess.check_output(command, input=content).decode().strip()


@pytest.mark.parametrize(
    ("content", "unneeded"),
    [
        pytest.param(CSV, ["python_calamine", "xlrd"], id="csv"),
        pytest.param(xlsx({"Trees": ROWS}), ["bs4", "xlrd"], id="xlsx"),
        pytest.param(xls(ROWS), ["bs4", "python_calamine"], id="xls"),
    ],
)
def test_a_table_needs_only_the_library_of_its_own_format(content, unneeded):
    rows = ['"length","width","class"', '1.5,20.0,"oak"', '0.5,12.0,"elm"', '4.0,9.0,"elm"']
    usable, dropped = {"elm": 2, "oak": 1}, {3: "“width” is missing"}
    assert read_without(unneeded, content) == f"{rows} {usable} {dropped}"


def test_a_format_that_cannot_be_read_is_named():
    refusal = "Stata files cannot be read in the browser. Save it as CSV, or use the app."
    assert read_without([], b"<stata_dta><header>") == refusal
    html = b"<html><table><tr><td>1.5</td><td>oak</td></tr></table></html>"
    assert read_without([], html).startswith("This is an HTML or XML file")


def test_rows_are_given_with_their_lines_and_filled_up():
    found = open_upload("trees", b"Trees\n\n" + CSV).found
    assert (found.grid.lines, found.grid.width) == ([1, 3, 4, 5, 6, 7], 3)
    assert found.grid.row(0) == ["Trees", "", ""]
    assert found.table.lines == [4, 5, 6, 7]
    assert found.table.row(-1) == ["4", "9", "elm"]


def test_a_column_that_only_some_of_many_rows_reach_stays_in_line():
    rows = [f"{line},oak" for line in range(5000)]
    rows[2500] += ',"é\r\n🌳"'
    grid = open_upload("trees", "\n".join(rows).encode()).found.grid
    assert grid.column(2) == [""] * 2500 + ["é\n🌳"] + [""] * 2499
    assert grid.row(4999) == ["4999", "oak", ""]
