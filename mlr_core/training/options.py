"""The options that describe an objective. Each has its type, its default and its meaning here alone."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple, ParamSpec, TypedDict, TypeVar, cast

import numpy as np

from mlr_core.model.basis import Basis
from mlr_core.model.losses import LossName

Reduction = Literal["mean", "sum"]
ClassWeight = Literal["balanced"] | None

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class OptionInfo(NamedTuple):
    default: object
    meaning: str


class OptionsWithoutL2(TypedDict, total=False):
    """`cross_validate` takes these, because its own `l2` is a list of penalties."""

    reduction: Annotated[
        Reduction, OptionInfo("mean", "'mean' divides the whole objective by N, and 'sum' does not.")
    ]
    standardize: Annotated[
        bool, OptionInfo(False, "Train on standardised features. Predictions still take the data's units.")
    ]
    basis: Annotated[
        Basis | None, OptionInfo(None, "Polynomial(degree) or GaussianBumps(grid). None is the linear model.")
    ]
    loss: Annotated[LossName, OptionInfo("cross_entropy", "The others are 'one_vs_rest' and 'squared'.")]
    class_weight: Annotated[
        ClassWeight, OptionInfo(None, "'balanced' weights the rows so that every class counts the same.")
    ]


class ObjectiveOptions(OptionsWithoutL2, total=False):
    l2: Annotated[float, OptionInfo(0.0, "Adds the penalty (l2/2)‖W without biases‖² to the summed loss.")]


# `Annotated[type, info]` keeps the info as the first item of its `__metadata__`.
OPTIONS: dict[str, OptionInfo] = {
    name: annotation.__metadata__[0] for name, annotation in ObjectiveOptions.__annotations__.items()
}


def with_defaults(options: ObjectiveOptions) -> ObjectiveOptions:
    defaults = {name: info.default for name, info in OPTIONS.items()}
    return cast(ObjectiveOptions, {**defaults, **options})


def takes_options(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Decorates a function that has `**options`: its help lists them, and it refuses any other keyword."""
    own_names = inspect.signature(function).parameters.keys() - {"options"}

    @functools.wraps(function)
    def with_names_checked(*args: Any, **keywords: Any) -> Result:
        for name in keywords:
            if name not in own_names and name not in OPTIONS:
                raise TypeError(
                    f"{function.__name__}() got an unexpected keyword argument {name!r}. "
                    f"help({function.__name__}) lists the options."
                )
        return function(*args, **keywords)

    lines = [inspect.getdoc(function) or "", "", "Options, with their defaults:"]
    for name, info in OPTIONS.items():
        if name not in own_names:
            lines.append(f"    {name}={info.default!r}")
            lines.append(f"        {info.meaning}")
    with_names_checked.__doc__ = "\n".join(lines)
    return with_names_checked


def check_l2(l2: float) -> None:
    if isinstance(l2, str | list | tuple | None) or not 0 <= l2 < np.inf:
        raise ValueError(f"l2 must be 0 or more, not {l2!r}.")


def check_l2_and_reduction(l2: float, reduction: Reduction) -> None:
    check_l2(l2)
    if reduction not in ("mean", "sum"):
        raise ValueError(f'reduction must be "mean" or "sum", not {reduction!r}.')
