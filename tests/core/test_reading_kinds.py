"""Kinds of file that are easy to misread in silence: each guess is named, and each row accounted for."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import xlwt

import mlr_core as mlr
from mlr_core.data.dataset import labels_of
from tests.core.workbooks import xlsx

POINTS = [[n % 5 + 0.5, n * n % 7 + 0.25] for n in range(12)]
TREES = [tree for tree in ("ash", "elm", "oak") for _ in range(4)]
ROWS = [["girth", "height", "tree"], *([*point, tree] for point, tree in zip(POINTS, TREES, strict=True))]


def text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def read(content, **options):
    return mlr.read_dataset(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def said(data):
    return " ".join(data.notes)


def with_column(name, cells, at):
    return [[*row[:at], cell, *row[at:]] for row, cell in zip(ROWS, [name, *cells], strict=True)]


def xls(far=False):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Trees")
    for n, row in enumerate(ROWS):
        for column, cell in enumerate(row):
            if column < 2 or not n:
                sheet.write(n, column, cell)
            elif n % 4 == 1:
                sheet.write_merge(n, n + 3, 2, 2, cell)
    if far:
        sheet.write(65535, 255, 1)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def ods(**tails):
    """Each sheet has the trees, with their label cells merged, and then its tail."""

    def cell(value, n):
        if not isinstance(value, str):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if n and n % 4 != 1:
            return "<table:covered-table-cell/>"
        span = f'table:number-rows-spanned="{4 if n else 1}"'
        return (
            f'<table:table-cell {span} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        )

    rows = "".join(
        f"<table:table-row>{''.join(cell(v, n) for v in row)}</table:table-row>" for n, row in enumerate(ROWS)
    )
    tables = "".join(
        f'<table:table table:name="{name}">{rows}{tail}</table:table>' for name, tail in tails.items()
    )
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content>{tables}</office:document-content>")
    return saved.getvalue()


def far_ods_cell(rows):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell/></table:table-row>'
        '<table:table-row><table:table-cell table:number-columns-repeated="701"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )


def merge_labels(book):
    for first in (2, 6, 10):
        book["Trees"].merge_cells(f"C{first}:C{first + 3}")


def long_duration(book):
    book["Log"]["A1"] = 1e10
    book["Log"]["A1"].number_format = "[h]:mm:ss"


def savetxt(separator):
    np.savetxt(
        saved := io.StringIO(),
        np.array(ROWS[1:], dtype=object),
        "%s",
        separator,
        header=separator.join(ROWS[0]),
    )
    return saved.getvalue()


LONGER = [["a", "b", "c"], *([n + 0.5, n * 0.3, n * 0.7] for n in range(40))]
ARFF = "% Trees\n@relation trees\n@attribute girth real\n"
ARFF += "@attribute 'height' numeric\n@attribute tree {ash, elm, oak}\n"
KINDS = {
    "savetxt": (savetxt(" "), "header: line 1"),
    "savetxt with commas": (savetxt(","), "header: line 1"),
    "a title as wide as the table": ("Practical 3,Room B,Smith\n" + text(ROWS), "Skipped line 1 above"),
    "words in the first row": (text([ROWS[0], ["absent", "absent", "elm"], *ROWS[1:]]), "line 2"),
    "Orange's rows": (text([ROWS[0], "ccd", ["", "", "class"], *ROWS[1:]], "\t"), "lines 2, 3 of types"),
    "Orange's prefixes": (text([["C#girth", "C#height", "cD#tree"], *ROWS[1:]], "\t"), "label: “tree”"),
    "a dot for a gap": (text([*ROWS, [1, 2, "."], ROWS[1]][:-1]), "“tree” is missing: line 14"),
    "error cells": (text([*ROWS[:5], [1, 2, "#WERT!"], ["#DIV/0!", 2, "ash"], *ROWS[5:]]), "missing: line 6"),
    "full-width digits": (text(ROWS).replace("3", "３"), "“tree”"),
    "a dash for no unit": (text([ROWS[0], "---", *ROWS[1:]]), "header: lines 1, 2"),
    "single quotes": (text([[f"'{c}'" if isinstance(c, str) else c for c in row] for row in ROWS]), "“tree”"),
    "row names": (text(with_column("row.names", range(3, 39, 3), 0)), "Left out 1 more: “row.names”"),
    "counts": (text(with_column("Freq", range(20, 56, 3), 2)), "“Freq” may count"),
    "a measured target": (text(with_column("Target", np.arange(12) * 1.1, 2)), "“Target” has too many"),
    "units": (text(with_column("mass", [f"{n} kg" for n in range(12)], 1)), "“0 kg”, not plain numbers"),
    "ARFF": (ARFF + "@data\n" + text(ROWS[1:], ", ") + "% more\n?,1,ash\n", "“girth” is missing: line 20"),
    "merged cells": (xlsx({"Trees": ROWS}, merge_labels), "“tree”"),
    "a hidden sheet": (
        xlsx(
            {"Trees": ROWS, "Old": ROWS + ROWS[1:]},
            lambda book: setattr(book["Old"], "sheet_state", "hidden"),
        ),
        "sheet: “Trees”. There is also “Old”",
    ),
    "a longer sheet with no label": (xlsx({"Raw": LONGER, "Trees": ROWS}), "sheet: “Trees”"),
    "a table away from the corner": (
        xlsx({"Trees": [[], [], *([None, None, *row] for row in ROWS)]}),
        "line 3",
    ),
    "Qualtrics' rows": (
        text([ROWS[0], ["How wide?", "How tall?", "Which?"], ['"{""ImportId"":""Q""}"'] * 3, *ROWS[1:]]),
        "Skipped lines 2, 3",
    ),
    "dashes and other marks for gaps": (
        text([*ROWS[:5], [1, 2, "-"], [1, 2, "<NA>"], [1, 2, "N/a"], *ROWS[5:]]),
        "“tree” is missing: lines 6, 7, 8",
    ),
    "a line break in a cell": (text(with_column("id", ['"one\nof 2"', *"abcdefghijk"], 0)), "“tree”"),
    "a duration out of range on another sheet": (
        xlsx({"Trees": ROWS, "Log": [[1]]}, long_duration),
        "“Log” is not",
    ),
    "xls": (xls(), "“tree”"),
    "ods": (ods(Trees=""), "“tree”"),
    "ods beside an oversized sheet": (ods(Far=far_ods_cell(40_000), Trees=""), "Sheet “Far” is not read"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_reads_as_the_clean_table_and_says_what_it_did(kind):
    data = read(KINDS[kind][0])
    assert (data.X.tolist(), labels_of(data)) == (POINTS, TREES)
    assert (data.feature_names, data.label_name) == (("girth", "height"), "tree")
    assert KINDS[kind][1] in said(data)


def test_what_was_given_gets_no_note_and_only_a_file_has_a_label_name():
    assert read(text(ROWS), features=[0, 1], label="tree", header=True).notes == ()
    assert mlr.generate().label_name is None


def test_a_label_is_taken_only_if_it_is_named_so_or_nothing_else_can_be_one():
    halves = [n // 6 for n in range(12)]
    assert read(text(with_column("y", halves, 1))).label_name == "y"
    for name in ("sold", "air quality"):
        with pytest.raises(mlr.DataError, match=f"It could be “tree”, “{name}”. Name it, as in label='tree'"):
            read(text(with_column(name, halves, 3)))
    with pytest.raises(mlr.DataError, match="It could be “tree”, “y”"):
        read(text([["x", "y", "tree"], *([n / 2, n % 2, tree] for n, tree in enumerate(TREES))]))
    with pytest.raises(mlr.DataError, match=r"It could be “Survived”, “class”\."):
        read(
            text(
                [["class", "x", "sex", "Survived"], *([n % 3, n / 2, "mf"[n % 2], n // 6] for n in range(12))]
            )
        )


def test_one_hot_columns_are_one_label_even_beside_a_binary_feature():
    rows = [
        [*p, n % 2, *(int(tree == own) for own in ("ash", "elm", "oak"))]
        for n, (p, tree) in enumerate(zip(POINTS, TREES, strict=True))
    ]
    content = text([["girth", "height", "wet", "ash", "elm", "oak"], *rows])
    data = read(content, features=["girth", "height", "wet"])
    assert (data.X[:, :2].tolist(), labels_of(data)) == (POINTS, TREES)
    assert read(content, label=-1).classes == ("0", "1")


def test_a_row_of_units_joins_the_header_and_a_name_with_a_space_slides_no_other():
    data = read(text([ROWS[0], ["cm", "m", "name"], *ROWS[1:]]))
    assert data.feature_names == ("girth cm", "height m") and "header: lines 1, 2" in said(data)
    data = read(text([["trunk girth", "height", "tree"], *ROWS[1:]], " "))
    assert data.feature_names == ("Column 1", "Column 2") and "4 words for 3 columns" in said(data)


def test_years_head_columns_and_a_minus_beside_a_plus_is_a_class():
    data = read(text([[2024, 2025, "Klasse"], *ROWS[1:]], ";").replace(".", ","))
    assert (data.feature_names, data.X.tolist(), labels_of(data)) == (("2024", "2025"), POINTS, TREES)
    assert read(text(ROWS).replace("ash", "+").replace("elm", "-")).classes == ("+", "-", "oak")


def test_percent_and_currency_signs_are_named_and_part_no_cells():
    rows = [["Anteil", "Preis", "Klasse"], *([f"{n},5%", f"{n},15 €", tree] for n, tree in enumerate(TREES))]
    with pytest.raises(mlr.DataError, match="“5,5%” are not plain numbers"):
        read(text(rows, ";"))


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("rownames", range(12)),
        ("Subject", range(101, 113)),
        ("pupil", [5, 2, 9, 1, 12, 3, 8, 4, 11, 6, 10, 7]),
    ],
)
def test_row_numbers_are_no_feature_even_beside_a_single_one(name, numbers):
    rows = [[number, row[0], row[2]] for number, row in zip([name, *numbers], ROWS, strict=True)]
    assert read(text(rows), max_features=None).feature_names == ("girth",)


def test_a_rare_class_is_named_in_any_language():
    assert "rows have the class “Mittel”, “合計”" in said(
        read(text([*ROWS, [2, 3, "Mittel"], [9, 9, "合計"]]))
    )


def test_spellings_are_merged_only_where_they_look_like_slips():
    def classes(*spellings, **options):
        return read(
            text([[*p, spellings[n % len(spellings)]] for n, p in enumerate(POINTS)]), **options
        ).classes

    assert classes("AA", "Aa", "aa") == ("AA", "Aa", "aa")
    assert classes("M", "M", "m", "F", "F", "f") == ("F", "M")
    assert classes("oak", "oak", "Oak", "elm") == ("elm", "oak")
    assert classes("oak", "oak", "Oak", "elm", merge_spellings=False) == ("elm", "Oak", "oak")


def test_a_point_among_hundreds_in_a_semicolon_file_is_asked_about():
    content = "pay;age;kind\n1.026;44;a\n901;63;b\n2.371;87;a\n"
    with pytest.raises(mlr.DataError, match="decimal mark"):
        read(content)
    assert read(content, decimal=",").X[:, 0].tolist() == [1026, 901, 2371]
    assert "read as a decimal mark" in said(read(content.replace(";", ",")))


@pytest.mark.parametrize(
    ("encoding", "name"), [("gbk", "橡树"), ("big5", "橡樹"), ("shift_jis", "樫ポ"), ("cp1251", "дуб")]
)
def test_an_encoding_is_named_and_never_detected(encoding, name):
    content = text(ROWS).replace("oak", name).encode(encoding)
    assert name in read(content, encoding=encoding).classes
    assert "choose its encoding" in said(read(content))
    with pytest.raises(mlr.DataError, match="Line 10 is not utf-8"):
        read(content, encoding="utf-8")
    with pytest.raises(mlr.DataError, match="no encoding"):
        read(content, encoding="klingon")


def far_xlsx_cell_before_formatted_rows():
    source = zipfile.ZipFile(io.BytesIO(xlsx({"Far": ROWS})))
    tail = '<row r="150000"><c s="0" r="ZZ150000"><v>1</v></c></row>'
    tail += "".join(f'<row r="{n}"><c r="A{n}" s="0"/></row>' for n in range(150_001, 300_000))
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(
                name, source.read(name).replace(b"</sheetData>", tail.encode() + b"</sheetData>")
            )
    return saved.getvalue()


UNDER_A_CAP = """
import io, resource, sys
import mlr_core as mlr
from tests.core.workbooks import xlsx
mlr.read_dataset(io.BytesIO(b"1,2,a\\n3,4,b\\n"))
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 300 * 2**20,) * 2)
try:
    print(len(mlr.read_dataset(sys.argv[1])), "rows")
except mlr.DataError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The memory cap needs Linux.")
@pytest.mark.parametrize(
    ("make", "outcome"),
    [
        (lambda: ods(Far=far_ods_cell(1_000_000)), "Sheet “Far” is not read. It reaches to cell ZZ1000014"),
        (lambda: ods(Near=far_ods_cell(2000)), "12 rows"),
        (far_xlsx_cell_before_formatted_rows, "Sheet “Far” is not read. It reaches to cell ZZ150000"),
        (lambda: xlsx({"Near": ROWS}, lambda book: book["Near"].cell(100_000, 39, 1)), "12 rows"),
        (lambda: xls(far=True), "12 rows"),
    ],
)
def test_a_far_cell_is_read_or_refused_by_name_under_a_memory_cap(make, outcome, tmp_path):
    (path := tmp_path / "book").write_bytes(make())
    assert outcome in subprocess.check_output([sys.executable, "-c", UNDER_A_CAP, path], text=True)
