"""The data alone, in one picture."""

from mlr_core.data.components import principal_components
from mlr_core.lab.computing.results import Lab
from mlr_core.plots import images
from mlr_core.plots.points import in_lanes, scatter, shown
from mlr_core.plots.theme import Figure


def overview(lab: Lab) -> tuple[Figure, str]:
    """A figure of the data, and a note on what the figure leaves out."""
    features = lab.data.feature_names
    points = shown(lab.training, lab.test)
    if lab.has_images:
        return images.gallery(lab.data.X[:80]), "the first 80, of 8 × 8 pixels each"
    if len(features) == 1:
        return in_lanes(points, points.X[:, 0], features[0])[0], points.note
    if len(features) == 2:
        return scatter(points), points.note
    return scatter(shown(principal_components(lab.data))), f"a projection of {len(features)} features"
