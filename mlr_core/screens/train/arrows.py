"""What the player needs to draw the weights as arrows."""

from typing import Any

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.visitor import Visitor
from mlr_core.model.whitening import centre_and_spread
from mlr_core.playback.glossary import terms_in
from mlr_core.playback.spec import (
    Arrows,
    Choice,
)
from mlr_core.plots.names import shortened
from mlr_core.plots.theme import Figure
from mlr_core.screens.panels.preview import MOST_VALUES
from mlr_core.screens.panels.regions import points_for
from mlr_core.training.solvers.methods import GradientDescent

# The browser scores every row in every frame, and a row has two features.
MOST_ROWS = MOST_VALUES // 2
# No dashed arrow is drawn longer than this many steps at the safe rate.
_MOST_SAFE_STEPS = 30


def why_no_arrows(lab: Lab) -> str:
    if lab.data.X.shape[1] != 2 or lab.experiment.basis != "linear":
        return "Arrows need two features and a linear model."
    return f"Arrows need at most {MOST_ROWS:,} rows." if len(lab.data) > MOST_ROWS else ""


def chosen_point(lab: Lab) -> int | None:
    return min(lab.experiment.point, len(lab.training) - 1) if lab.experiment.point_chosen else None


def choice(lab: Lab) -> Choice:
    """What the regions' choice gains."""
    if reason := why_no_arrows(lab):
        return {"hint": reason}
    problem = lab.problem
    solver = lab.run.legs[-1].solver
    foot, spread = centre_and_spread(lab.training.X.T)
    is_plain = isinstance(solver, GradientDescent)
    spec: Arrows = {
        "classes": shortened(lab.data.classes, 10),
        "foot": foot,
        "spread": spread,
        "rate": getattr(solver, "learning_rate", None) if is_plain else None,
        "mostMagnified": _MOST_SAFE_STEPS * problem.safe_rate / getattr(solver, "learning_rate", np.inf),
        "point": chosen_point(lab),
        "pullRate": problem.safe_rate * problem.objective.unit / 4,
        "inputName": "standardised x" if lab.experiment.standardize else "x",
        "outputName": "Probabilities" if problem.objective.loss.gives_probabilities else "Outputs",
        "best": float(problem.best.loss),
        "bestName": "The lowest possible" if problem.separable else "At the optimum it",
        "corner": _emptiest_corner(lab.data.X),
        "terms": terms_in(["Loss", "optimum", "standardised", "Activations", "Errors y − t"]),
    }
    offer = "drag a tip, or choose a point" if spec["point"] is None else "thin: this point's pull"
    return {"arrows": spec, "clicks": "point", "hint": f"dashed: the next step · {offer}", "tools": False}


def _emptiest_corner(X: Floats) -> dict[str, bool]:
    """Where the biases' sliders cover the fewest points."""
    across, up = (X - X.min(axis=0)).T / np.ptp(X, axis=0).clip(1e-300)[:, None]

    def covered(corner: dict[str, bool]) -> int:
        is_beside = across > 0.65 if corner["isRight"] else across < 0.35
        return int(np.sum(is_beside & (up > 0.55 if corner["isTop"] else up < 0.45)))

    corners = [{"isRight": right, "isTop": top} for right in (True, False) for top in (True, False)]
    return min(corners, key=covered)


def square_up(figure: Figure, spread: Floats) -> None:
    """With a standard deviation as long on both axes, an arrow points to where its class is strongest."""
    figure["layout"]["yaxis"] |= {"scaleanchor": "x", "scaleratio": spread[0] / spread[1]}
    # The plot shrinks to that shape. Otherwise a wide panel would stretch an axis far beyond the points.
    for axis in ("xaxis", "yaxis"):
        figure["layout"][axis]["constrain"] = "domain"
    # A drag that misses a tip would zoom.
    figure["layout"]["dragmode"] = False


def listeners(visitor: Visitor) -> dict[str, Any]:
    def start_from(weights: list[list[float]]) -> None:
        visitor.change(start="given", weights=weights, earlier=(), step=0)

    def choose(member: list[int]) -> None:
        lab = visitor.lab
        points = points_for(lab.problem, lab.test)
        if member[0] < len(points.rows) and not points.is_test[member[0]]:
            row = int(points.rows[member[0]])
            visitor.change(point=row, point_chosen=row != chosen_point(lab))

    return {"weights": start_from, "click": choose}
