"""Matrices and names as people type them."""

import pytest

import mlr_core as mlr
from mlr_core.data.typed import parse_matrix, parse_names
from mlr_core.data.typed_counts import parse_counts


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
        "3/2 -4/2\n3 8 / 2",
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
        ("     [,1] [,2]\n[1,] 1000    5\n[2,]   20  300", False),
        ("1,000\t5\t1,005\n20\t300\t320\n1,020\t305\t1,325", True),
        ("1000 5\n20 300\n1020 305", True),
        ("1000 5 1005\n20 300 320", True),
    ],
)
def test_counts(text, totals):
    counts, _, remarks, _ = parse_counts(text)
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
    counts, labels, _, _ = parse_counts(text)
    assert (counts.tolist(), labels) == ([[50, 10], [5, 35]], ["yes", "no"])


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("dog cat\ncat 2 50\ndog 40 8", ["cat", "dog"]),
        ("true\\predicted DOG Cat All\ncat 2 50 52\ndog 40 8 48\nAll 42 58 100", ["cat", "dog"]),
        ("wild cat cat\ncat 2 50\nwild cat 40 8", ["cat", "wild cat"]),
        ("pred_dog pred_cat\ntrue_cat 2 50\ntrue_dog 40 8", ["cat", "dog"]),
        ("Class 1 50 2\nClass 2 8 40", ["Class 1", "Class 2"]),
        ("Class 1 Class 2\n50 2\n8 40", ["Class 1", "Class 2"]),
        ("Class 2\tClass 1\nClass 1\t2\t50\nClass 2\t40\t8", ["Class 1", "Class 2"]),
        ("0 1\n0 50 2\n1 8 40", ["0", "1"]),
        ("Predicted 1 0 All\n0 2 50 52\n1 40 8 48\nAll 42 58 100", ["0", "1"]),
        ("0 1\n50 2\n8 40", ["0", "1"]),
    ],
)
def test_columns_go_by_their_headings_and_names_may_hold_numbers(text, labels):
    assert (parse_counts(text).counts.tolist(), parse_counts(text).labels) == ([[50, 2], [8, 40]], labels)


def test_three_columns_in_a_cycle_and_headings_that_name_no_class():
    assert parse_counts("b c a\na 2 3 1\nb 5 6 4\nc 8 9 7").counts.ravel().tolist() == [*range(1, 10)]
    assert "taken in the rows' order" in parse_counts("yes no\nill 5 1\nwell 2 7").remarks[0]
    assert parse_counts("0 1 2\n1 5 6\n2 7 9").counts.shape == (3, 3)


def test_a_last_class_that_only_looks_like_totals_on_one_side_stays():
    assert parse_counts("1 2 3\n1 1 2\n0 0 9")[0].shape == (3, 3)


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (parse_counts, "1.000 5\n2 3", "decimals or thousands"),
        (parse_counts, "1,000,5\n2,3,4", "part numbers or mark thousands"),
        (parse_counts, "1,5 5\n2 3", "“1,5” in row 1 is not a number"),
        (parse_matrix, "1,250 5\n2 3", "decimals or thousands"),
        (parse_matrix, "60,000 3", "Write 60000 for thousands, or 60.000 for decimals"),
        (parse_matrix, "60,000", "in one piece, such as 60000"),
        (parse_matrix, "1/0 2", "“1/0” in row 1 is not a number"),
        (parse_matrix, "9" * 400 + "/" + "9" * 400, "too large"),
        (parse_counts, "dog cta\ncat 2 50\ndog 40 8", "“cat” has no column"),
        (parse_counts, "1" * 20_000 + "x", "not a number"),
        (parse_counts, "1 " * 60_000, "over 100,000 characters"),
        (parse_matrix, "1 2\n3", "Row 2 has 1"),
        (parse_matrix, "[]", "no numbers"),
    ],
    ids=lambda value: str(value)[:20],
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


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Predicted cat 5 1\nPredicted dog 2 7", "predicted"),
        ("True cat, True dog\nPredicted cat 5 1\nPredicted dog 2 7", "predicted"),
        ("pred_cat pred_dog\ncat 5 1\ndog 2 7", "true"),
        ("      actual\npred  cat dog\n  cat   5   1\n  dog   2   7", "predicted"),
        ("        y_hat\n      cat dog\n  cat   5   1\n  dog   2   7", "true"),
        (
            "Confusion Matrix and Statistics\n\n          Reference\nPrediction cat dog\n       cat   5   1\n"
            "       dog   2   7\n\n               Accuracy : 0.8\n                 95% CI : (0.5, 0.9)",
            "predicted",
        ),
        ("Predicted  cat  dog\nActual\ncat 5 1\ndog 2 7", "true"),
        ("predicted \\ true cat dog\ncat 5 1\ndog 2 7", "predicted"),
        ("Predicted cat dog\ncat 5 1\ndog 2 7", None),
        ("cat dog\ncat 5 1\ndog 2 7", None),
        ("glm.pred cat dog\n  cat 5 1\n  dog 2 7", "predicted"),
        ("##         Direction\n## glm.pred cat dog\n##     cat 5 1\n##     dog 2 7", "predicted"),
        ("## \n##       cat dog\n##   cat 5 1\n##   dog 2 7\n## \n##   Accuracy : 0.8", None),
    ],
)
def test_the_words_around_the_counts_say_what_the_rows_are(text, rows):
    found = parse_counts(text)
    assert (found.counts.tolist(), found.labels, found.rows) == ([[5, 1], [2, 7]], ["cat", "dog"], rows)


def test_rs_table_of_numbered_classes():
    found = parse_counts("          Reference\nPrediction 0 1\n         0 5 1\n         1 2 7")
    assert (found.counts.tolist(), found.labels, found.rows) == ([[5, 1], [2, 7]], ["0", "1"], "predicted")
