"""Which of the new rows' columns is which of the fit's: by name, or by position where that cannot mislead."""

from collections import Counter
from collections.abc import Sequence

from mlr_core.data.dataset import DataError, Dataset, recipe_of
from mlr_core.data.labels import named
from mlr_core.data.new_rows.sources import Columns
from mlr_core.data.recipe import Recipe, numbered_column
from mlr_core.data.wording import counted, quoted


def matched(columns: Columns, trained_on: Dataset) -> tuple[Recipe, list[int]]:
    """The recipe that applies to these rows, and the position of each of its columns among theirs."""
    recipe = recipe_of(trained_on)
    wanted = [column.name for column in recipe.columns]
    # The rows may have the 0/1 features themselves, such as “soil=loam”.
    coded = Recipe.of_numbers(recipe.features)
    places = _by_name(columns.names, wanted)
    is_numbered_file = not columns.is_named and columns.lines is not None
    if not is_numbered_file:
        if None not in places:
            return recipe, [place for place in places if place is not None]
        feature_places = _by_name(columns.names, recipe.features)
        if None not in feature_places:
            return coded, [place for place in feature_places if place is not None]
    shares_a_name = not is_numbered_file and any(place is not None for place in places)
    if shares_a_name or (columns.is_named and recipe.is_named):
        lacking = [name for name, place in zip(wanted, places, strict=True) if place is None]
        raise DataError(
            f"These rows have no column {quoted(lacking)}. They have {quoted(columns.names, 12)}."
        )
    if not columns.is_named and columns.lines is None and len(columns.names) == len(recipe.features):
        # A DataFrame whose columns are only numbered holds the features in their order, as an array does.
        has_column_for_each_feature = len(wanted) == len(recipe.features)
        in_order = list(range(len(columns.names)))
        return (recipe if has_column_for_each_feature else coded), in_order
    return recipe, _by_position(columns, trained_on)


def _by_name(names: Sequence[str], wanted: Sequence[str]) -> list[int | None]:
    uses = Counter(names)
    # The reader tells a file's equal headings apart by their positions, as in “age (3)”.
    for at, name in enumerate(names):
        if name.endswith(f" ({at + 1})"):
            uses[name.removesuffix(f" ({at + 1})")] += 2
    if twice := [name for name in wanted if uses[name] > 1]:
        raise DataError(f"These rows have two columns called “{twice[0]}”. Remove or rename one.")
    exact = {name: at for at, name in enumerate(names)}
    return [exact[name] if name in exact else named(names, name) for name in wanted]


def _by_position(columns: Columns, trained_on: Dataset) -> list[int]:
    recipe = recipe_of(trained_on)
    wanted = [column.name for column in recipe.columns]
    width = len(columns.names)
    if recipe.is_named:
        if width == len(wanted) == 1:
            return [0]
        raise DataError(
            f"These rows have no header, so their columns cannot be told apart. "
            f"Add one with {quoted(wanted, 12)}."
        )
    if not recipe.layout:
        # The fit came from an array. A last column called “class” is not a feature.
        feature_columns = width - 1 if columns.names[-1].casefold() == "class" else width
        if feature_columns == len(wanted):
            return list(range(len(wanted)))
        raise DataError(
            f"These rows have {counted(width, 'column')}, and the fit has {counted(len(wanted), 'feature')}. "
            f"Give just those, or name them {quoted(wanted, 12)}."
        )
    whole = [numbered_column(at) for at in range(recipe.layout.width)]
    without_label = [name for name in whole if name != trained_on.label_name]
    for order in (whole, without_label):
        if width == len(order):
            return [order.index(name) for name in wanted]
    # Rows with only the features are safe to read if the fit has its features in the file's order.
    if width == len(wanted) and wanted == [name for name in whole if name in wanted]:
        return list(range(width))
    raise DataError(
        f"The training table had no header, so new rows need its {len(whole)} columns in the same order, "
        f"with or without the label. These have {width}."
    )


def label_column(columns: Columns, trained_on: Dataset) -> int:
    """The position of the label among the new rows' columns."""
    recipe = recipe_of(trained_on)
    label = trained_on.label_name
    if label and recipe.layout and not recipe.is_named:
        if len(columns.names) == recipe.layout.width:
            return [numbered_column(at) for at in range(recipe.layout.width)].index(label)
    elif (at := named(columns.names, label or "class")) is not None:
        return at
    # Data that were not read from a table do not know their label's name.
    _, feature_places = matched(columns, trained_on)
    others = set(range(len(columns.names))) - set(feature_places)
    if not label and len(others) == 1:
        return others.pop()
    raise DataError(f"These rows have no column “{label or 'class'}” with their classes. Add it.")
