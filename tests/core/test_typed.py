"""Matrices and names as people type them."""

import pytest

import mlr_core as mlr
from mlr_core.data.typed import parse_counts, parse_matrix, parse_names


@pytest.mark.parametrize(
    "text",
    [
        "1.5 -2\n3 4",
        "1.5,-2\n3,4\n",
        "1.5, -2\n3,4",
        "array([[1.5, −2.],\n [3., 4.]])",
        "W = np.array([[1.5,-2],[3,4]], dtype=np.float32)",
        "tensor([[1.5, –2], [3, 4]])",
        "[1.5 -2; 3 4]",
        "[1.5,-2;3,4]",
        "[1.5 -2;\n 3 4];",
        "1,5\t-2\n3\t4",
        "1,5; -2\n\n3; 4",
    ],
)
def test_weights(text):
    assert parse_matrix(text).tolist() == [[1.5, -2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("1,000 5\n20 300", False),
        ("1,000, 5\n20, 300", False),
        ("1000,5\n20,300", False),
        ("[1,000 5; 20 300]", False),
        ("1,000\t5\t1,005\n20\t300\t320\n1,020\t305\t1,325", True),
        ("1000 5\n20 300\n1020 305", True),
        ("1000 5 1005\n20 300 320", True),
    ],
)
def test_counts(text, totals):
    counts, _, remarks = parse_counts(text)
    assert (counts.tolist(), "totals" in " ".join(remarks)) == ([[1000, 5], [20, 300]], totals)


@pytest.mark.parametrize(
    "text",
    [
        "yes no\nyes 50 10\nno 5 35",
        "yes no\n50 10\n5 35",
        "yes 50 10\nno 5 35",
        "\tyes\tno\tTotal\nyes\t50\t10\t60\nno\t5\t35\t40\nTotal\t55\t45\t100",
    ],
)
def test_names_around_the_counts_are_taken(text):
    counts, labels, _ = parse_counts(text)
    assert (counts.tolist(), labels) == ([[50, 10], [5, 35]], ["yes", "no"])


def test_a_last_class_that_only_looks_like_totals_on_one_side_stays():
    assert parse_counts("1 2 3\n1 1 2\n0 0 9")[0].shape == (3, 3)


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (parse_counts, "1.000 5\n2 3", "decimals or thousands"),
        (parse_counts, "1,000,5\n2,3,4", "part numbers or mark thousands"),
        (parse_counts, "1,5 5\n2 3", "“1,5” in row 1 is not a number"),
        (parse_matrix, "1,250 5\n2 3", "decimals or thousands"),
        (parse_matrix, "1 2\n3", "Row 2 has 1"),
        (parse_matrix, "[]", "no numbers"),
    ],
)
def test_doubt_is_named(parse, text, message):
    with pytest.raises(mlr.DataError, match=message):
        parse(text)


@pytest.mark.parametrize("text", ["a b, c, d", "a b\nc\nd\n", "a b\tc\td", "['a b', 'c', 'd']", "a b, c,\nd"])
def test_names(text):
    assert parse_names(text, 3) == (("a b", "c", "d"), [])


def test_a_wrong_number_of_names_is_said_and_a_name_may_hold_a_comma():
    assert parse_names("a, b, c", 2) == (
        ("a", "b"),
        ["There are 3 names for 2 classes, so the first 2 are used."],
    )
    assert parse_names("a", 2)[1] == ["There is 1 name for 2 classes, so the rest are numbered."]
    assert parse_names("ill, mildly\nwell", 2) == (("ill, mildly", "well"), [])
