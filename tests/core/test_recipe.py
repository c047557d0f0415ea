"""New rows are read as the training table was, and each gives one row out or a named fault."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest

import mlr_core as mlr
from tests.core.workbooks import xlsx

ROWS = 24
# Each style's decimal mark, and what it puts between thousands.
NUMBER_STYLES = [(".", ""), (",", ""), (".", ","), (",", "."), (",", " ")]
WORDS = {
    "utf-8": ["Average", "дуб", "樫 木"],
    "utf-8-sig": ["Total", "été", "None"],
    "utf-16": ["Mean", "дуб", "a;b"],
    "cp1252": ["été", "a,b", "Sum"],
    "cp1251": ["дуб", "вяз", "ель"],
    "gbk": ["橡树", "榆树", "松树"],
}


def column(kind, words, rng):
    draws = {
        "three decimals": lambda: rng.randrange(1000, 9999) / 1000,
        "thousands": lambda: rng.randrange(1000, 99_999),
        "mixed": lambda: rng.choice([-0.5, 1234.25, 7.0, 0.125]),
    }
    if kind in draws:
        return [draws[kind]() for _ in range(ROWS)]
    levels = {"words": words, "codes": [1, 2, 10], "truth": [True, False], "signs": ["+", "-"]}[kind]
    return rng.sample((levels * ROWS)[:ROWS], ROWS)


def written(value, decimal, grouping):
    if isinstance(value, str | bool):
        return str(value)
    return f"{value:,}".translate({ord(","): grouping, ord("."): decimal})


@pytest.mark.parametrize("seed", range(60))
def test_the_training_table_and_any_of_its_rows_give_their_own_points(seed):
    rng = random.Random(seed)
    encoding, (decimal, grouping) = rng.choice(list(WORDS)), rng.choice(NUMBER_STYLES)
    kinds = rng.sample(
        ["three decimals", "thousands", "mixed", "words", "codes", "truth", "signs"], rng.randint(1, 4)
    )
    frame = pd.DataFrame({kind: column(kind, WORDS[encoding], rng) for kind in kinds})
    frame["kind"] = column(rng.choice(["words", "codes"]), WORDS[encoding], rng)
    separator, has_header = rng.choice(",;\t|"), rng.random() < 0.8

    def file(part, above=(), below=(), has_header=has_header):
        rows = [
            [written(value, decimal, grouping) for value in row] for row in part.astype(object).to_numpy()
        ]
        lines = [*above, *([list(part)] if has_header else []), *rows, *below]
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(lines)
        return text.getvalue().encode(encoding)

    has_numbers = any(kind in kinds for kind in ("three decimals", "thousands", "mixed"))
    is_dressed = has_header and has_numbers and len(kinds) > 1 and rng.random() < 0.5
    training = (
        file(frame, [["Trees"], []], [[""] * frame.shape[1], ["Source: a survey"]])
        if is_dressed
        else file(frame)
    )
    options = {
        "features": list(range(len(kinds))),
        "label": -1,
        "categories": [at for at, kind in enumerate(kinds) if kind == "codes"],
    }
    of_frame = mlr.read_dataset(frame, **options)
    style = {"decimal": decimal, "encoding": None if "utf" in encoding else encoding, "header": has_header}
    data = mlr.read_dataset(io.BytesIO(training), **options, **style)
    assert data.X.tolist() == of_frame.X.tolist()

    start = np.random.default_rng(seed).normal(size=(data.X.shape[1] + 1, len(data.classes)))
    run, run_of_frame = (mlr.fit(own, standardize=True, init=start, max_steps=0) for own in (data, of_frame))
    wanted = run.predict_proba(data.X)
    assert run.predict_proba(io.BytesIO(training)).tolist() == wanted.tolist()
    assert run.confusion(data=io.BytesIO(training)).tolist() == run.confusion().tolist()
    assert run_of_frame.predict_proba(frame).tolist() == wanted.tolist()
    assert run_of_frame.confusion(data=frame).tolist() == run.confusion().tolist()
    for rows in ([rng.randrange(ROWS)], rng.sample(range(ROWS), 5)):
        part = frame.iloc[rows][rng.sample(kinds, len(kinds)) if has_header else kinds]
        assert run.predict_proba(io.BytesIO(file(part))) == pytest.approx(wanted[rows])
        if has_header:
            assert run.predict_proba(part) == pytest.approx(wanted[rows])


def fitted(content, **options):
    data = mlr.read_dataset(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)
    return mlr.fit(data, l2=1, standardize=True)


def points_of(run, content, points, **options):
    content = content.encode() if isinstance(content, str) else content
    return run.predict_proba(io.BytesIO(content), **options) == pytest.approx(run.predict_proba(points))


GERMAN = "wage;km;class\n" + "".join(
    f"{1 + n % 4}.{n % 9}00;{n % 7},5;{'ab'[n % 3 == 0]}\n" for n in range(20)
)
ENGLISH = "wage,km,class\n" + "".join(f"{1 + n % 4}.{n % 9}5,{n % 7},{'ab'[n % 3 == 0]}\n" for n in range(20))


@pytest.mark.parametrize(
    ("content", "points"),
    [
        ("wage;km\n30.000;2\n", [[30_000, 2]]),
        ("km;wage\n1,286;3.900\n \n2;5\n\n", [[3900, 1.286], [5, 2]]),
        ("wage\tkm\n3.900\t2,5\n", [[3900, 2.5]]),
        ("wage,km\n3900,2.125\n4000,2.5\n", [[3900, 2.125], [4000, 2.5]]),
        (xlsx({"About": [["New rows"]], "Rows": [["wage", "km"], [3.125, 2]]}), [[3.125, 2]]),
    ],
)
def test_the_recipe_settles_a_number_unless_its_own_column_proves_another_mark(content, points):
    assert points_of(fitted(GERMAN, decimal=","), content, points)


@pytest.mark.parametrize(
    ("training", "content"),
    [(GERMAN, "wage,km\n3.125,2\n"), (ENGLISH, "wage;km\n3.125;2\n"), (ENGLISH, "wage;km\n3,125;2\n")],
)
def test_a_number_in_doubt_is_refused_with_a_way_to_choose(training, content):
    run = fitted(training, decimal="," if training is GERMAN else None)
    with pytest.raises(mlr.DataError, match=r"in “wage” \(line 2\) is ambiguous.*Choose the decimal mark"):
        run.predict(io.BytesIO(content.encode()))
    assert points_of(run, content, [[3.125, 2]], decimal="," if "3,125" in content else ".")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,wage,km\n1,3,4\n2,,\n", "On line 3, “wage” is missing"),
        ("wage,km\n3,4\n,\n5,6\n", "On line 3, every cell is empty"),
        ("wage,km\n3,4\n,\n", "On line 3, every cell is empty"),
        ("wage,km\n3,4\n5\n", "On line 3, “km” is missing"),
        ("wage,km\n3,4\nTotal,4\n", "On line 3, “wage” is “Total”"),
        ("wage,km\n3,5,4\n", "2 names but the rows have 3"),
        ("wage,km\n3,4\n3,4\n3,5,4\n", "Line 4 has 3 cells"),
        ("wage,km\n", "only a header"),
        (xlsx({"Rows": [["wage", "km"], [3, 4], [], [5, 6]]}), "On line 3, every cell is empty"),
        (xlsx(dict.fromkeys("AB", (["wage", "km"], [3, 4]))), "“A”, “B” all have the fit's columns"),
    ],
)
def test_no_row_vanishes(content, message):
    with pytest.raises(mlr.DataError, match=message):
        fitted(ENGLISH).predict(io.BytesIO(content.encode() if isinstance(content, str) else content))


def test_a_file_of_one_column_is_not_split_at_its_decimal_commas():
    run = fitted(ENGLISH, features=["wage"])
    assert points_of(run, "wage\n2,5\n6,5\n", [[2.5], [6.5]]) and points_of(run, "2.5\n", [[2.5]])
    with pytest.raises(mlr.DataError, match="On line 3, every cell is empty"):
        run.predict(io.BytesIO(b"wage\n2\n\n6\n"))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("soil,class,n\nclay,oats,40\nclay,rye,5\nsand,oats,3\nsand,rye,12\n", {"counts": "n"}),
        ("soil,oats,rye\nclay,40,5\nsand,3,12\n", {"counts": ["oats", "rye"], "header": True}),
    ],
)
def test_the_confusion_of_a_file_uses_its_counts(content, options):
    run = fitted(content, features=["soil"], **options)
    assert run.confusion(data=io.BytesIO(content.encode())).tolist() == [[40, 3], [5, 12]]


@pytest.mark.parametrize(
    "header",
    ["girth,height,class\ncm,m,\n", "C#girth,C#height,cD#class\n", "girth,height,class\nc,c,d\n,,class\n"],
)
def test_new_rows_may_have_the_training_tables_own_kind_of_header(header):
    run = fitted(header + "".join(f"{n % 5}.5,{n % 7}.25,{'ab'[n % 2]}\n" for n in range(12)))
    assert points_of(run, f"{header}1.5,2.5,a\n", [[1.5, 2.5]])


@pytest.mark.parametrize(
    ("training", "content", "decimal", "point"),
    [
        # Another column's decimal point departs from the recipe.
        (GERMAN, "wage;km\n3.900;2.5\n", ",", [3900, 2.5]),
        (GERMAN, "wage,km\n3.900,2.5\n", ",", [3900, 2.5]),
        # The recipe's reading is far from the training values, and the other one is not.
        (GERMAN, "wage;km\n3900;2.500\n", ".", [3900, 2.5]),
        (ENGLISH, 'wage,km\n"3,125",2\n', ",", [3.125, 2]),
    ],
)
def test_a_reading_that_something_speaks_against_is_not_taken_silently(training, content, decimal, point):
    run = fitted(training)
    with pytest.raises(mlr.DataError, match=r'is ambiguous.*decimal="," reads it as'):
        run.predict(io.BytesIO(content.encode()))
    assert points_of(run, content, [point], decimal=decimal)


def test_several_faults_are_counted_and_a_missing_code_is_named():
    run = fitted(ENGLISH, missing={"km": [99]})
    wanted = "2 rows have a fault. On line 2, “km” is 99, which stands for missing. On line 4, “wage” is"
    with pytest.raises(mlr.DataError, match=wanted):
        run.predict(io.BytesIO(b"wage,km\n3,99\n3,4\n,4\n"))
