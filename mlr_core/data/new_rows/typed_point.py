"""A point that someone typed, read by the training table's recipe as a row of a file would be."""

from mlr_core.data.dataset import DataError, Dataset, recipe_of
from mlr_core.data.new_rows.sources import Columns
from mlr_core.data.number_grammar import AmbiguousNumber, readings, typed_value, with_one_reading
from mlr_core.data.typed import split_point
from mlr_core.data.wording import counted


def typed_numbers(text: str, trained_on: Dataset) -> list[float]:
    """One value for each of the training data's columns of numbers."""
    # The first screen should not wait for the table reader.
    from mlr_core.data.new_rows.numbers import read_numbers

    recipe = recipe_of(trained_on)
    spans = [(column.name, span) for column, span in recipe.spans if not column.levels]
    cells = [_without_fraction(cell) for cell in split_point(text, len(spans))]
    if len(cells) != len(spans):
        raise DataError(f"Give {counted(len(spans), 'number')}, one for each feature. You gave {len(cells)}.")
    row = Columns(
        names=[name for name, _ in spans],
        is_named=True,
        rows=1,
        values=lambda at: [cells[at]],
        decimal=lambda name: None,
        # Whatever stands between the typed numbers, they count as a line of the training file.
        separator=recipe.separator or ",",
    )
    point = []
    for at, (name, span) in enumerate(spans):
        try:
            values, faults = read_numbers(row, at, name, recipe, trained_on.X[:, span.start])
        except AmbiguousNumber as error:
            choices = " or ".join(readings(error.cell).values())
            raise DataError(
                f"“{error.cell}” for “{name}” could have decimals or thousands. Write {choices}."
            ) from None
        if faults:
            raise DataError(f"{faults[0]}. Type another number.")
        point.append(float(values[0]))
    return point


def _without_fraction(cell: str) -> str:
    """Write a fraction such as 1/4 as 0.25, because a table's cells cannot be fractions."""
    value = typed_value(cell, ".") if "/" in cell else None
    return cell if value is None else with_one_reading(repr(value))
