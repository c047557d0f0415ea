"""Few columns from many: chosen ones, or the first two principal components."""

import numpy as np

from mlr_core.data.dataset import Dataset, labels_of, lines_of, with_lines


def columns(data: Dataset, *chosen: int) -> Dataset:
    names = [data.feature_names[column] for column in chosen]
    return Dataset(data.X[:, list(chosen)], labels_of(data), names, notes=data.notes, counts=data.counts)


def principal_components(data: Dataset) -> Dataset:
    """The first two principal components. The features are standardised, or the largest unit would decide."""
    counts = np.ones(len(data)) if data.counts is None else data.counts
    centred = data.X - np.average(data.X, axis=0, weights=data.counts)
    spread = np.sqrt(np.average(centred**2, axis=0, weights=data.counts))
    # Round-off is no variation, as in a column of sums that are all 1.
    varies = np.ptp(data.X, axis=0) > 1e-14 * np.abs(data.X).max(axis=0)
    scaled = centred / np.where(varies, spread, np.inf)
    variances, all_axes = np.linalg.eigh(scaled.T * counts @ scaled)
    # eigh puts the largest variances last.
    largest_two = [-1, -2]
    axes = all_axes[:, largest_two]
    # An axis's sign is arbitrary. Fixing it gives the same picture on every machine.
    largest_entries = np.abs(axes).round(9).argmax(axis=0)
    axes *= np.sign(axes[largest_entries, [0, 1]])
    shares = np.abs(variances[largest_two]) / (variances.sum() or 1.0)
    names = [f"PC{index + 1} ({share:.0%} of variance)" for index, share in enumerate(shares)]
    projected = Dataset(scaled @ axes, labels_of(data), names, notes=data.notes, counts=data.counts)
    return with_lines(projected, lines_of(data))
