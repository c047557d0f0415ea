"""The board as it crosses to JavaScript. Keys are spelt as the scripts in `js/` read them.

numpy arrays may stand anywhere in it. `board.encode` packs them, and `js/board/payload.js` unpacks them.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict

from mlr_core.arrays import Floats, Ints
from mlr_core.plots.theme import Figure, Trace

# Each kind is drawn by one class in `js/views/`, which `js/views/kinds.js` lists.
ViewKind = Literal["figure", "lines", "matrix", "regions", "projection", "table", "pad"]


class Frames(TypedDict):
    """One series. `values[i]` belongs to the step `steps[i]`."""

    steps: Ints | Floats | Sequence[int]
    values: Any


class Mover(TypedDict, total=False):
    """A part of a "lines" view that follows the step."""

    # A vertical line at the step, a dot on a curve, a curve up to the step, another curve at each step, or
    # another dot at each step.
    kind: Literal["cursor", "dot", "trail", "choice", "spot"]
    # Its points are those of the figure's trace with this index, or else `x` and `y`.
    trace: int
    x: Floats | Ints
    y: Floats
    # The series of each step's y for "choice", of its x and y for "spot", and of its weights for "trail".
    series: str
    # For "trail": the rest of the curve is drawn too, thinly.
    showsAhead: bool
    # It shows what the next step does. A lesson that hides the future hides it, and the panel's caption.
    isOutcome: bool
    name: str
    colour: str
    width: float
    dashes: Sequence[float]
    # A character to print on the dot.
    tag: str


class Model(TypedDict, total=False):
    """How a point of the plane becomes φ, and how activations become outputs."""

    centre: Floats
    spread: Floats
    # The exponents of a polynomial basis, or else the centres of Gaussian bumps.
    powers: Ints
    peaks: Floats
    link: str


class Brush(TypedDict):
    tool: str
    label: str
    colour: str
    # The radius of the spray and the eraser, as a share of each axis.
    radius: float
    # The number of the last stroke that Python has from each brush.
    confirmed: Mapping[str, int]


class Rows(TypedDict):
    """Training or test rows, for the browser to score."""

    # D×N: one row for each feature.
    columns: Floats
    labels: Ints
    # Each row's share of the loss, and how often it counts in the confusion matrix. None means 1 for all.
    weights: Floats | None
    copies: Ints | None
    # The factor that turns the summed loss into the one on the screen.
    scale: float
    l2: float


class Arrows(TypedDict):
    """The weights as arrows on the regions."""

    classes: Sequence[str]
    # The mean of the training rows, where the arrows begin, and their standard deviations.
    foot: Floats
    spread: Floats
    # The learning rate, if the next step is a plain gradient step.
    rate: float | None
    # The most that the dashed arrow of the next step is enlarged.
    mostMagnified: float
    # The training row whose pull is drawn, and the rate at which it is drawn.
    point: int | None
    pullRate: float
    inputName: str
    outputName: str
    # The lowest loss, and the words before it.
    best: float
    bestName: str
    # The corner that holds the biases' sliders.
    corner: Mapping[str, bool]
    terms: Mapping[str, str]


class MovablePoints(TypedDict):
    # Each drawn point's position among the training or the test rows. The training rows come first.
    rows: Ints
    trainingCount: int
    # The boundaries from before a move stay while the data's last change is a move, and `fit` is the same.
    isMoved: bool
    fit: str


class Plane(TypedDict):
    """The plane of weights that a landscape shows. Each direction is as long as the weights, in one row."""

    origin: Floats
    directions: Floats


class Choice(TypedDict, total=False):
    """What a panel shows. A panel with several choices has a button for each."""

    # The button's text, and the value that it gives to the panel's setting.
    label: str
    value: str | bool
    # These replace the panel's own title and kind of view.
    title: str
    kind: ViewKind
    figure: Figure
    # The series that holds what changes with the step.
    series: str
    # The caption is the frame of the series `caption`, then the `note`, then the `hint`.
    # A hint says what to do on the screen, so a saved picture leaves it out.
    caption: str
    note: str
    hint: str
    # What the choice shows, for the heading of a saved picture. Such as "test rows".
    scene: str
    # False hides plotly's buttons for zooming.
    tools: bool
    # What a click sends to Python: the point, or the cell of a heatmap.
    clicks: Literal["point", "cell"]
    # The panel that is told which cell was clicked.
    cellListener: str

    # True for a matrix of the model's results. A lesson that hides numbers covers it, colours and all.
    isResult: bool
    # True for a panel that no preview reaches. It fades during a drag.
    waitsForRelease: bool

    # For "lines"
    movers: Sequence[Mover]
    # For each trace, the name of the preview's curve that replaces it during a drag.
    previewCurves: Sequence[str]
    # These add a handle: on the point of a series that sets the rate, and on the start within a `plane`.
    landing: Mapping[str, str]
    start: bool
    plane: Plane

    # For "matrix". With `cells`, each cell shows that entry of the frame, and −1 leaves a gap.
    cells: Ints
    # With a `peak`, colours are scaled to each step, and fade as the values fall below it.
    peak: float

    # For "table": the headings, and then the rows. A series adds one more row.
    rows: Sequence[Sequence[str]]

    # For "regions" and "projection"
    model: Model
    colours: Sequence[str]
    # The series that marks the points of each step's batch.
    batch: str | None
    batchMarker: Mapping[str, Any]
    wrongMarker: Mapping[str, Any]

    # For "regions"
    shade: float
    hover: Trace
    brush: Brush
    arrows: Arrows
    points: MovablePoints

    # For "projection". A point is drawn at `offsets` plus `matrix` times its outputs or its activations.
    phi: Floats
    labels: Ints
    matrix: Floats
    ofOutputs: bool
    offsets: Floats
    # With one feature, the values at which the curves of the outputs are drawn, and their φ.
    grid: Floats
    gridPhi: Floats | Sequence[float]

    # For "pad": the names of the classes, and the images and labels of the training and test rows.
    classes: Sequence[str]
    images: Mapping[str, Mapping[str, Any]]
    # The setting that chooses between those rows.
    imagesSetting: str


class PanelOptions(TypedDict, total=False):
    # A title in place of the declared one.
    title: str
    # The setting that the choices' buttons change, and the value to assume while that setting is None.
    setting: str
    unset: bool
    # A setting that one more button turns on and off, and that button's text.
    toggle: str
    toggleLabel: str
    # The text of a button that sends the event "action".
    action: str
    # The colour of a swatch before the title.
    colour: str


class PanelSpec(PanelOptions):
    name: str
    kind: ViewKind
    place: Mapping[str, Any]
    choices: Sequence[Choice]


class Mark(TypedDict):
    at: float
    label: str


class Timeline(TypedDict):
    last: int
    # The slider's name, for screen readers.
    name: str
    marks: Sequence[Mark]
    # A text for each position, in place of "Step 3 of 300".
    readouts: NotRequired[Sequence[str]]
    # True where Python draws each step, and so must be told of the steps during play.
    live: NotRequired[bool]


ChangeName = Literal["rate", "momentum", "decay", "l2", "start", "point"]


class Descent(TypedDict):
    rate: float
    momentum: float
    steps: int


class PreviewedRun(TypedDict):
    # The name of its series of weights.
    series: str
    # None for a run that only the core can compute.
    descent: Descent | None


class Stopping(TypedDict):
    tolerance: float
    # The loss that stands for a mean loss of 1.
    unit: float
    # Its rows turn a gradient into one that is free of the features' units.
    whitening: Floats
    blowUp: float


class Along(TypedDict):
    lengths: Floats
    roundOff: float


class Preview(TypedDict):
    """How a board follows a drag. The optional parts are there if the browser computes anything itself."""

    # The changes during which the board holds its axes still.
    accepts: Sequence[ChangeName]
    runs: Sequence[PreviewedRun]
    classes: int
    # M×K, in one row.
    start: Floats
    model: NotRequired[Model]
    # "Train", and perhaps "Test".
    parts: NotRequired[Mapping[str, Rows]]
    # A moved point changes the standardising, and the size of a random start.
    isStandardised: NotRequired[bool]
    isRandomStart: NotRequired[bool]
    stopping: NotRequired[Stopping]
    # The lowest loss, for a race's distances from it.
    least: NotRequired[float]
    along: NotRequired[Along]


class BoardSpec(TypedDict):
    panels: Sequence[PanelSpec]
    frames: Mapping[str, Frames]
    timeline: Timeline | None
    # The sentence below the panels. With one for each step, the last stands for all later steps.
    message: str | Sequence[str]
    preview: Preview | None
    # The meanings of the glossary's terms that appear on this board.
    terms: Mapping[str, str]
