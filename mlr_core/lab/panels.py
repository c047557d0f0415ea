"""Every panel, declared once. A page fills it, the player places it, and a lesson can hide or frame it."""

from dataclasses import replace

from mlr_core.lab.settings.experiment import MAX_RACERS
from mlr_core.playback.panel import Panel, Placement
from mlr_core.playback.spec import ViewKind

PANELS_BY_NAME: dict[str, Panel] = {}


def declare(name: str, title: str, kind: ViewKind = "figure", place: Placement | None = None) -> Panel:
    """A panel that is always alone on its board needs no place."""
    PANELS_BY_NAME[name] = Panel(name, title, kind, place or Placement())
    return PANELS_BY_NAME[name]


# Train
REGIONS = declare("regions", "Regions", "regions", Placement("side", width=1.9, phone_height=420))
LOSS = declare("loss", "Loss", "lines", Placement("top", width=2.1))
HESSIAN = declare("hessian", "Hessian", "matrix", Placement("bottom", width=1.1, height=1.25))
CONFUSION = declare("confusion", "Confusion", "matrix", Placement("bottom", width=1, height=1.25))
PINNED = declare("pinned", "Pinned scores", "table", Placement("strip"))
PAD = declare("pad", "Draw a digit", "pad", Placement("bottom", width=1.55))
# Digits have no regions to draw. Pictures of the weights take that panel's name, above the pad.
WEIGHT_IMAGES = replace(
    REGIONS, kind="matrix", place=Placement("top", width=2.5, height=1.15, phone_height=250)
)

# Data
PREVIEW = declare("preview", "Points")
PAIRS = declare("pairs", "Pairs of columns", place=Placement(least_height=34))

# Learning rate
DISTANCE = declare(
    "distance", "How near each rate ends", "lines", Placement("bottom", width=2.85, height=1.25)
)
_RUN_PLACE = Placement("top", phone_height=230, is_paired_on_phone=True)
RUNS = [declare(f"run{index}", f"Run {index + 1}", "regions", _RUN_PLACE) for index in range(MAX_RACERS)]
RACE = declare("race", "Convergence", "lines", Placement("bottom", width=5))
RESULTS = declare("results", "At the end", "table", Placement("bottom", width=7))
LANDSCAPE = declare("landscape", "Loss landscape", "lines", Placement("side", width=8.75))

# One step
NETWORK = declare("network", "Network")
ALONG_STEP = declare("along", "Along the step", "lines")
EIGENVALUES = declare("eigenvalues", "Eigenvalues")
SIGMOID = declare("sigmoid", "Softmax of two is the sigmoid")

# Softmax
ACTIVATIONS = declare("activations", "Activations")
EXPONENTIALS = declare("exponentials", "Exponentials")
PROBABILITIES = declare("probabilities", "Probabilities")
JACOBIAN = declare("jacobian", "Jacobian", "matrix")
LOSSES = declare("losses", "Loss", "lines")
SLOPES = declare("slopes", "Gradient")

# Evaluate
IMAGES = declare("images", "In the cell")
ROC = declare("roc", "ROC", place=Placement("side", width=1.2))
CLAIMED = declare("claimed", "Claimed places", place=Placement("side", width=1.05))
PRECISION_RECALL = declare("pr", "Precision-recall", place=Placement("top", height=1.25))
RELIABILITY = declare("reliability", "Reliability", place=Placement("top", width=1.25))
TEMPERING = declare("tempering", "Log loss")
SCORES = declare("scores", "Scores", "lines")
VALIDATION = declare("validation", "Cross-validated loss", "lines", Placement("top", width=1.9))
PATHS = declare("paths", "Weights", "lines", Placement("bottom", width=1.9))
ODDS = declare("odds", "Odds ratios", place=Placement(least_height=22))
PREDICTION = declare("prediction", "Prediction")
