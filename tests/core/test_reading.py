"""Tables as people really save them."""

import io
import zipfile

import numpy as np
import openpyxl
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

import mlr_core as mlr
from mlr_core.data.components import principal_components
from mlr_core.data.dataset import are_same, labels_of
from mlr_core.data.samples import sample
from mlr_core.data.writing import dataset_csv
from tests.core.workbooks import xlsx

HEADER = "length,width,kind\n"
BODY = "1.5,20,oak\n2.25,31,oak\n0.5,12,elm\n4,18.5,elm\n3.75,7,ash\n6,9,ash\n"
CLEAN = HEADER + BODY
POINTS = [[1.5, 20], [2.25, 31], [0.5, 12], [4, 18.5], [3.75, 7], [6, 9]]
LABELS = ["oak", "oak", "elm", "elm", "ash", "ash"]


def read(content, **options):
    return mlr.read_dataset(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def each_line(change, text=CLEAN):
    return "".join(change(number, line) + "\n" for number, line in enumerate(text.splitlines()))


ROWS = [["length", "width", "kind"], *([*point, label] for point, label in zip(POINTS, LABELS, strict=True))]
FORMS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": each_line(
        lambda _, line: '"' + line.replace(",", '","').replace(".", ",") + '"'
    ),
    "tabs": CLEAN.replace(",", "\t"),
    "some doubled tabs": each_line(lambda n, line: line.replace(",", "\t\t" if n == 3 else "\t")),
    "aligned": each_line(lambda _, line: "".join(f"{cell:>8}" for cell in line.split(",")) + " "),
    "single spaces": CLEAN.replace(",", " "),
    "padded": CLEAN.replace(",", " ,  "),
    "titles": "Trees, measured\nYear,2024\n\n" + CLEAN,
    "padded title": "Trees,,\n,,\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("\n", "\n \n,,\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "footnote": CLEAN + "\nSource: a survey, 2020, page 3, table 1\n",
    "total": CLEAN + "18,97.5,Total\n",
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "unnamed row names": each_line(lambda n, line: f"{3 * n or ''},{line}"),
    "row names without a heading": each_line(lambda n, line: f"r{n},{line}" if n else line),
    "id column": each_line(lambda n, line: f"{7 * n or 'Id'},{line}"),
    "label first": each_line(lambda _, line: ",".join(np.roll(line.split(","), 1))),
    "gaps elsewhere": each_line(lambda n, line: line + "," + ["age", "NA", "", "3"][min(n, 3)]),
    "workbook after prose": xlsx(
        {"About": [["Trees"], ["Measured in", 2024]], "Data": [["Title"], [], *ROWS]}
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(form):
    data = read(FORMS[form])
    assert (data.X.tolist(), labels_of(data), data.feature_names) == (POINTS, LABELS, ("length", "width"))


@pytest.mark.parametrize("top", ["", "Trees\n\n", "0,1,2\n", "2019,2020,class\n"])
def test_the_first_row_of_data_is_never_lost(top):
    assert read(top + BODY).X.tolist() == POINTS


def test_a_first_row_with_a_gap_or_a_class_of_its_own_is_data():
    assert read("NA,3,oak\n" + BODY).notes[0] == "Dropped 1 row where “Column 1” is missing: line 1."
    assert read("1,3,fir\n" + BODY).classes == ("ash", "elm", "fir", "oak")


def test_the_header_guess_can_be_overruled():
    assert len(read(BODY, header=True)) == 5
    assert read(CLEAN, header=False, label=2).feature_names == ("Column 1", "Column 2")


@pytest.mark.parametrize("name", ["Tümä", "дуб", "樫", "🌳", "None"])
def test_labels_in_any_script(name):
    assert name in read(CLEAN.replace("oak", name)).classes


def test_a_legacy_encoding_is_read_and_named():
    data = read(CLEAN.replace("oak", "chêne").encode("cp1252"))
    assert "chêne" in data.classes and "windows-1252" in data.notes[0]


def test_dropped_rows_and_merged_labels_are_accounted_for():
    data = read(CLEAN + "1,,oak\n1,inf,oak\n1,2,NA\n1,2, OAK\n1,2,\n")
    assert labels_of(data) == [*LABELS, "oak"]
    assert data.notes[:4] == (
        "Dropped 2 rows where “kind” is missing: lines 10, 12.",
        "Dropped 1 row where “width” is missing: line 8.",
        "Dropped 1 row where “width” is not a finite number: line 9.",
        "Merged “OAK” into “oak”: they differ only in case or spacing.",
    )


def test_numeric_labels_keep_their_names():
    assert read("1.5,2.5,+1\n.5,3.5,-1\n2.5,1.5,1.0\n3.5,0.5,+1\n").classes == ("-1", "+1")
    assert read("10,1.5,2.5\n2,.5,3.5\n1,2.5,1.5\n10,3.5,0.5\n").classes == ("1", "2", "10")


def test_among_columns_of_whole_numbers_the_label_is_asked_for():
    content = "brand,sex,age\n" + "".join(f"{n % 3 + 1},{n % 2},{24 + n % 14}\n" for n in range(60))
    with pytest.raises(mlr.DataError, match="It could be “brand”, “sex”, “age”"):
        read(content)
    assert read(content, features=["sex", "age"]).classes == ("1", "2", "3")


def test_an_ambiguous_number_is_asked_about_or_settled_by_its_neighbours():
    doubtful = "a;b;kind\n1,250;3;x\n2,500;4;y\n"
    with pytest.raises(mlr.DataError, match=r"“1,250” in “a” \(line 2\) is ambiguous"):
        read(doubtful)
    assert read(doubtful, decimal=",").X[0, 0] == read(doubtful + "7;0,5;y\n").X[0, 0] == 1.25
    assert read(doubtful, decimal=".").X[0, 0] == read(doubtful + "1,000,000;5;y\n").X[0, 0] == 1250
    with pytest.raises(mlr.DataError, match=r'decimal="," reads it as 1.25, and decimal="." as 1250'):
        read(doubtful)
    settled = read("a;b;kind\n1.250;3,5;x\n2.500;4,5;y\n")
    assert settled.X.tolist() == [[1250, 3.5], [2500, 4.5]]
    assert "“1.250” in “a” was read as 1250" in settled.notes[0]


def test_columns_and_sheets_by_name_or_position(tmp_path):
    (path := tmp_path / "trees.xlsx").write_bytes(xlsx({"Old": ROWS, "New": ROWS[:5]}))
    data = mlr.read_dataset(path, features=["WIDTH", 0], label=2, sheet="New")
    assert data.X.tolist() == [point[::-1] for point in POINTS[:4]]
    with pytest.raises(mlr.DataError, match="Old, New"):
        mlr.read_dataset(path, sheet="Newer")
    with pytest.raises(mlr.DataError, match="length, width, kind"):
        mlr.read_dataset(path, label="type")


def zip_bomb():
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(201 * 2**20))
    return saved.getvalue()


def far_off_cell():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ150000"] = 1
    book.save(saved := io.BytesIO())
    return saved.getvalue()


REFUSALS = {
    "is empty": lambda: " \n",
    "only a header": lambda: HEADER,
    "only one class": lambda: CLEAN.replace("elm", "oak").replace("ash", "oak"),
    "one class, “oak”": lambda: "".join(f"{n},{n % 3}.5,{n % 4}.5,{n}.25,oak\n" for n in range(30)),
    "continuous": lambda: "a,b,target\n" + "".join(f"{n},{n % 7}.5,{n * 0.37}\n" for n in range(50)),
    "It could be “b”": lambda: "a,b,target\n" + "".join(f"{n},{n % 7},{n * 0.37}\n" for n in range(50)),
    "a picture": lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
    "ARFF.*sparse.*CSV": lambda: "% trees\n@RELATION trees\n@ATTRIBUTE a REAL\n@DATA\n{0 1.5}\n",
    "LIBSVM.*CSV": lambda: "+1 1:0.5 2:3\n-1 1:0.25 3:1e-3\n",
    "Line 8 has 4 cells": lambda: CLEAN + "1,5,20,oak\n",
    "3 names but the rows have 5": lambda: "a,b,kind\n1,5,2,5,x\n1,5,3,5,y\n",
    "Line 4 has 2 cells": lambda: CLEAN.replace("0.5,", "").replace(",", " "),
    "quote opens on line 2": lambda: CLEAN.replace("20,oak", '20,"oak'),
    "damaged workbook": lambda: xlsx({"Data": ROWS})[:900],
    "21 different values": lambda: HEADER + "".join(f"{n}.5,2,c{n % 21}\n" for n in range(42)),
    "200,000 rows": lambda: "1,2,a\n" * 200_001,
    "60,000 columns": lambda: ("1," * 60_001 + "a\n") * 2,
    "50 MB": lambda: bytes(50 * 2**20 + 1),
    "(?i)unpack.* than": zip_bomb,
    "too large to unpack": far_off_cell,
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals_name_the_cause(cause):
    with pytest.raises(mlr.DataError, match=cause):
        read(REFUSALS[cause]())


@pytest.mark.parametrize("names", [("=1+1", "<b>x</b>"), ("Id", "class"), ("1", "2"), ("a;b", "'@c")])
def test_the_download_reads_back_the_same_and_holds_no_formula(names):
    labels = ["=1+1", "-1", "a,b", "$a$", "'=x", "@me"] * 3
    data = mlr.Dataset(np.random.default_rng(0).normal(size=(18, 2)) * [1e-7, 1e3], labels, names)
    saved = dataset_csv(data)
    again = read(saved)
    assert (again.X.tolist(), labels_of(again), again.feature_names) == (data.X.tolist(), labels, names)
    assert b'"=' not in saved and b'"@' not in saved


@pytest.mark.parametrize("counts", [[3, 1000, 2, 1, 1, 7], [1.125, 2.375, 1.625, 3.125, 1.875, 2.125]])
def test_a_download_with_counts_reads_back_the_same(counts):
    data = mlr.Dataset(POINTS, LABELS, counts=counts)
    assert are_same(read(dataset_csv(data)), data) and are_same(read(dataset_csv(data), counts="count"), data)


@pytest.mark.parametrize("seed", range(12))
def test_damaged_files_give_data_or_a_data_error(seed):
    rng = np.random.default_rng(seed)
    for form in FORMS.values():
        content = bytearray(form.encode() if isinstance(form, str) else form)
        for _ in range(rng.integers(1, 12)):
            at = rng.integers(len(content) + 1)
            content[at : at + rng.integers(8)] = rng.choice(
                list(b'\n\n,,;\t ".-e09a\0\xff'), rng.integers(3)
            ).tolist()
        try:
            data = read(bytes(content))
        except mlr.DataError as error:
            assert str(error).endswith(".")
        else:
            assert np.isfinite(data.X).all() and len(data.classes) >= 2


def test_principal_components_match_scikit_learn():
    data = sample("penguins")
    assert np.abs(principal_components(data).X) == pytest.approx(np.abs(PCA(2).fit_transform(scale(data.X))))
