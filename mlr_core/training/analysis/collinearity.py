"""Terms that the earlier terms already give, so that their coefficients cannot be told apart."""

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.wording import quoted
from mlr_core.training.problem import Problem

# A term is redundant if less than this share of it is left once the earlier terms are taken out.
_LEAST_INDEPENDENT_SHARE = 1e-7


def redundant_terms(problem: Problem) -> list[int]:
    """The constant terms, and without a penalty, each that follows from those before it.

    A penalty shares an effect among such terms in only one way, so each then has a coefficient.
    """
    objective = problem.objective
    if objective.l2:
        is_constant = np.ptp(objective.phi_t, axis=1) == 0
        # Term 0 is the intercept, which is meant to be constant.
        return [term for term in range(1, len(is_constant)) if is_constant[term]]
    if objective.whitening.size == objective.shape[0]:
        return []
    # Each term is a short vector in whitened coordinates, at the same angles to the others as in the data.
    # The Gram–Schmidt process finds the terms that add no new direction.
    vectors = objective.whitening.from_weights[1:].T
    basis = np.empty((0, vectors.shape[1]))
    redundant = []
    for term in range(1, len(vectors)):
        rest = vectors[term]
        # The earlier terms are removed twice, because the first pass leaves round-off along them.
        for _ in range(2):
            rest = rest - basis.T @ (basis @ rest)
        is_constant = np.ptp(objective.phi_t[term]) == 0
        if is_constant or np.linalg.norm(rest) <= _LEAST_INDEPENDENT_SHARE * np.linalg.norm(vectors[term]):
            redundant.append(term)
        else:
            basis = np.vstack([basis, rest / np.linalg.norm(rest)])
    return redundant


def _shares(problem: Problem, redundant: list[int]) -> tuple[list[int], Floats]:
    """The other terms, and how much of each of them makes up each redundant term."""
    phi_t = problem.objective.phi_t
    kept = [term for term in range(len(phi_t)) if term not in redundant]
    shares = np.zeros((len(kept), len(redundant)))
    # A constant term is a multiple of the intercept. The other terms are found by least squares.
    shares[0] = phi_t[redundant, 0]
    varying = np.flatnonzero(np.ptp(phi_t[redundant], axis=1) > 0)
    if len(varying):
        vectors = problem.objective.whitening.from_weights
        lengths = np.linalg.norm(vectors[1:, kept[1:]], axis=0)
        wanted = vectors[:, np.array(redundant)[varying]]
        slopes = np.linalg.lstsq(vectors[1:, kept[1:]] / lengths, wanted[1:])[0] / lengths[:, None]
        shares[1:, varying] = slopes
        shares[0, varying] = wanted[0] - vectors[0, kept[1:]] @ slopes
    return kept, shares


def without_redundant_terms(problem: Problem, weights: Floats) -> Floats:
    """Weights with the same activations on the training rows, in which each redundant term has 0.

    Training leaves such a term's weights to chance. The earlier terms take over its part, as in R.
    """
    redundant = redundant_terms(problem)
    if not redundant:
        return weights
    kept, shares = _shares(problem, redundant)
    folded = np.zeros(weights.shape)
    folded[kept] = weights[kept] + shares @ weights[redundant]
    return folded


def why_redundant(problem: Problem, term: int) -> str:
    names = problem.features.titles(problem.data.feature_names)
    phi_t = problem.objective.phi_t
    if np.ptp(phi_t[term]) == 0:
        return f"“{names[term]}” is constant, so it is collinear with the intercept. Leave it out"
    redundant = redundant_terms(problem)
    kept, shares = _shares(problem, redundant)
    parts = np.abs(shares[:, redundant.index(term)]) * np.ptp(phi_t[kept], axis=1) / np.ptp(phi_t[term])
    others = [names[other] for other, part in zip(kept, parts, strict=True) if part > 1e-6]
    return f"“{names[term]}” follows from {quoted(others)}, so they are collinear. Leave one of them out"
