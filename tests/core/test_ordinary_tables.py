"""Tables as people have them: words, codes, counts, gaps and other programs' formats."""

import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import mlr_core as mlr

N = np.arange(90)
SIZES = {"mass": N * 7 % 31 + 0.125, "girth": N * 11 % 37 + 0.5}
FRUIT = pd.DataFrame(SIZES | {"fruit": np.array(["fig", "lime", "plum"])[N % 3]})


def read(content, **options):
    content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
    return mlr.read_dataset(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def cycle(*values):
    return np.array(values, dtype=object)[N % len(values)]


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def written(how, **options):
    getattr(FRUIT, f"to_{how}")(content := io.BytesIO(), **options)
    return content.getvalue()


def test_other_formats_give_the_same_data():
    text, plain = FRUIT.to_csv(index=False).encode(), read(FRUIT)
    files = [
        gzip.compress(text),
        bz2.compress(text),
        lzma.compress(text),
        zipped(table=text),
        written("parquet"),
    ]
    files += [written("stata", version=version, write_index=False) for version in (114, 118)]
    files += [gzip.compress(written("excel", index=False))]
    for data in (mlr.read_dataset(FRUIT), *map(read, files)):
        assert (data.X.tolist(), data.y.tolist(), data.label_name) == (
            plain.X.tolist(),
            plain.y.tolist(),
            "fruit",
        )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"$FL2@(#) SPSS DATA FILE\0\0\0", "an SPSS file"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "an R data file"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "an R data file"),
        (b"\0\1\2\3", "a binary file"),
        (zipped(one="1", two="2"), "holds 2 files"),
        (gzip.compress(b"1,2,a\n" * 100)[:30], "gzip file .*damaged"),
        (written("parquet")[:-20], "Parquet file cannot be read"),
        (gzip.compress(b"1" * 60_000_000, 1), "Unpacked, the file is larger"),
        (pd.DataFrame({"x": np.zeros(200_001)}).to_parquet(), "more than 200,000 rows"),
    ],
    ids=range(9),
)
def test_a_refusal_calls_the_file_what_it_is(content, message):
    with pytest.raises(mlr.DataError, match=message):
        read(content)


@pytest.mark.parametrize("header", [True, False])
def test_only_words(header):
    frame = pd.DataFrame(
        {"cap": cycle("bell", "flat"), "smell": cycle(*"abcde"), "class": cycle("ok", "toxic", "ok")}
    )
    data = read(frame.to_csv(index=False, header=header), label=2)
    assert (len(data), data.X.shape[1], data.classes) == (90, 5, ("ok", "toxic"))


def test_words_among_codes_make_a_category_and_one_slip_among_numbers_does_not():
    data = read(
        FRUIT.assign(bags=cycle(0, 1, 2, "3+"), girth=["ill", *SIZES["girth"][1:]]),
        features=["bags", "girth"],
    )
    assert data.feature_names == ("bags=1", "bags=2", "bags=3+", "girth") and len(data) == 89


def test_declared_and_named_codes_become_categories():
    frame = FRUIT.assign(girth=cycle(1, 2, 3, 10, 10))
    arff = "@attribute mass real\n@attribute girth {1,2,3,10}\n@attribute fruit {plum,fig,lime}\n@data\n"
    declared = read(arff + frame.to_csv(index=False, header=False), label="fruit")
    for data in (
        declared,
        read(frame, categories=["girth"]),
        mlr.read_dataset(frame.astype({"girth": "category"}), label="fruit"),
    ):
        assert data.feature_names == ("mass", "girth=2", "girth=3", "girth=10")
    assert "declares the order “plum”" in " ".join(declared.notes)
    assert read(frame, reference={"girth": 10}).feature_names[1:] == ("girth=1", "girth=2", "girth=3")
    with pytest.raises(mlr.DataError, match="no level “4”"):
        read(frame, reference={"girth": 4})


def test_arff_with_quotes_that_first_appear_late():
    data = read(
        "@attribute x real\n@attribute 'its kind' {x,'a b'}\n@data\n1,x\n2, 'a b'\n3,\"c, d\"\n4,'it\\'s'\n"
    )
    assert (data.classes, data.label_name) == (("a b", "c, d", "it's", "x"), "its kind")


def test_thirty_levels_and_twenty_six_classes():
    assert read(FRUIT.assign(zone=cycle(*(f"z{n}" for n in range(30)))), features=["zone"]).X.shape == (
        90,
        29,
    )
    letters = pd.DataFrame({"letter": cycle(*"ABCDEFGHIJKLMNOPQRSTUVWXYZ"), "wide": N % 7, "edges": N % 13})
    assert len(read(letters, label="letter").classes) == 26


def test_a_column_of_counts_for_each_class():
    frame = pd.DataFrame(
        {"dose": N[:12] % 4, "heat": N[:12] // 4, "well": N[:12] * 5 % 13, "ill": N[:12] * 3 % 11}
    )
    data = read(frame, counts=["well", "ill"])
    assert (data.feature_names, data.classes) == (("dose", "heat"), ("ill", "well"))
    assert np.bincount(data.y, data.counts).tolist() == [frame["ill"].sum(), frame["well"].sum()]
    with pytest.raises(mlr.DataError, match="name those in counts"):
        read(frame)


def test_weights_with_fractions_count_in_the_loss_and_not_in_the_scores():
    weights = cycle(1.125, 0.5, 2.25, 0.375).astype(float)
    data = read(FRUIT.assign(weight=weights), counts="weight")
    oracle = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(data.X, data.y, weights)
    run = mlr.fit(data, l2=1)
    assert run.predict_proba(data) == pytest.approx(oracle.predict_proba(data.X), abs=1e-6)
    training, test = mlr.split(data)
    assert (run.confusion().sum(), len(training), len(test)) == (90, 72, 18)
    assert training.counts.sum() + test.counts.sum() == weights.sum()


def test_codes_for_no_answer():
    frame = pd.DataFrame(
        SIZES | {"mass": cycle(1, 2, 3, 4, 5, 6, 7, 99, 99), "class": cycle(*[1, 2] * 4, 1, ".a")}
    )
    assert "“mass” is 99 in 18 rows" in " ".join(read(frame).notes) and len(read(frame)) == 81
    for data in (read(frame, missing=[99]), read(frame.astype({"mass": float}), missing=99)):
        assert len(data) == 63 and data.X[:, 0].max() == 7
    with pytest.raises(mlr.DataError, match="“mass” is 99, which stands for missing"):
        mlr.fit(data).classify(frame)
    by_column = read(frame.assign(girth=cycle(99, 5.5, 7)), missing={"mass": [99]})
    assert len(by_column) == 63 and by_column.X.max(axis=0).tolist() == [7, 99]


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"PassengerId": N + 1, "Survived": cycle(0, 1), **SIZES, "Embarked": cycle(*"SCQ")}, "Survived"),
        ({"type": cycle("red", "white"), **SIZES, "quality": cycle(5, 6, 7)}, "quality"),
        ({"sprouted": cycle(0, 1), **SIZES, "outcome": cycle("no", "yes")}, "outcome"),
    ],
)
def test_the_label_is_found_and_a_copy_of_it_is_no_feature(columns, label):
    data = read(pd.DataFrame(columns))
    assert (data.label_name, data.feature_names) == (label, ("mass", "girth"))


def test_a_first_row_with_a_word_and_a_gap_is_no_header():
    data = read(
        "Badges;;;\nwho;crawl;back;badge\nS9;ill;3,5;\n"
        + "".join(f"S{n};{n},5;{n % 3},5;{'ab'[n % 2]}\n" for n in range(8))
    )
    assert data.feature_names == ("crawl", "back") and "line 3" in " ".join(data.notes)


def test_stata_columns_are_categories_only_if_every_value_has_a_label():
    frame = FRUIT.assign(
        age=N % 40 + 20, status=N // 2 % 3 + 1, unused=N % 2, mass=cycle(1.5, 99.9).astype("float32")
    )
    labels = {"age": {20: "youngest"}, "status": {1: "low", 2: "mid", 3: "high"}, "unused": {0: "x", 1: "x"}}
    frame.to_stata(content := io.BytesIO(), write_index=False, value_labels=labels)
    data = read(content.getvalue(), features=["age", "status"], label="fruit")
    assert data.feature_names == ("age", "status=mid", "status=high")
    assert data.X[:, 0].tolist() == frame["age"].tolist() and "“20 = youngest”" in data.notes[0]
    assert len(read(content.getvalue(), features=["mass", "age"], label="fruit", missing=[99.9])) == 45


def test_a_named_index_is_a_column_and_moves_no_other():
    indexed = FRUIT.set_index("fruit")
    assert read(indexed.to_parquet()).label_name == mlr.read_dataset(indexed).label_name == "fruit"
    assert mlr.read_dataset(FRUIT.rename_axis("plot"), features=[0], label=-1).label_name == "fruit"


def test_true_and_false_are_among_the_measurements():
    frame = FRUIT.assign(ripe=N % 2 == 0)
    for data in (
        mlr.read_dataset(frame, label="fruit", max_features=None),
        read(frame, label=2, max_features=None),
    ):
        assert data.X[:, 2].tolist() == frame["ripe"].tolist()


def test_a_frames_numbers_have_no_style_and_its_text_has():
    frame = FRUIT.assign(girth=cycle("1,125", "0,5"))
    for decimal in (None, ","):
        data = mlr.read_dataset(frame, decimal=decimal)
        assert data.X[:2].tolist() == [[0.125, 1.125], [7.125, 0.5]]


def test_what_would_fill_the_memory_is_refused_at_once():
    many = {
        name: np.char.add(name, (np.arange(100_000) * step % 200).astype(str))
        for name, step in zip("uvw", (1, 3, 7), strict=True)
    }
    with pytest.raises(mlr.DataError, match=r"“u” has 200 levels\. 100,000 rows × 597 features"):
        read(pd.DataFrame(many | {"class": np.arange(100_000) % 2}), features=list(many))
    with pytest.raises(mlr.DataError, match="at most 5,000,000"):
        mlr.generate(points=10**9)
