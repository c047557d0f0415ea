"""Terms that the earlier terms already give, so that their coefficients cannot be told apart."""

import numpy as np

from mlr_core.arrays import Floats
from mlr_core.data.wording import quoted
from mlr_core.model.objective import Objective
from mlr_core.training.problem import Problem

# A term is redundant if less than this share of it is left once the earlier terms are taken out.
_LEAST_INDEPENDENT_SHARE = 1e-7


def redundant_terms(problem: Problem) -> list[int]:
    """The constant terms, and without a penalty, each that follows from those before it.

    A penalty shares an effect among such terms in only one way, so each then has a coefficient.
    """
    objective = problem.objective
    is_constant = np.ptp(objective.phi_t, axis=1) == 0
    # Term 0 is the intercept, which is meant to be constant.
    terms = range(1, len(is_constant))
    if objective.l2:
        return [term for term in terms if is_constant[term]]
    if not objective.is_wide and objective.whitening.size == objective.shape[0]:
        return []
    # The Gram–Schmidt process finds the terms that add no new direction. The rows of `found` are the
    # directions so far.
    vectors = _term_vectors(objective)[1:].T
    directions = np.empty((vectors.shape[1], vectors.shape[1]))
    found = directions[:0]
    redundant = []
    for term in terms:
        if is_constant[term] or len(found) == len(directions):
            redundant.append(term)
            continue
        rest = vectors[term]
        # The earlier terms are removed twice, because the first pass leaves round-off along them.
        for _ in range(2):
            rest = rest - found.T @ (found @ rest)
        if np.linalg.norm(rest) <= _LEAST_INDEPENDENT_SHARE * np.linalg.norm(vectors[term]):
            redundant.append(term)
        else:
            directions[len(found)] = rest / np.linalg.norm(rest)
            found = directions[: len(found) + 1]
    return redundant


def _term_vectors(objective: Objective) -> Floats:
    """A column for each term: its mean, and then a short vector that stands for its centred values."""
    if objective.whitens:
        return objective.whitening.from_weights
    means = objective.phi_t.mean(axis=1)
    # Centred values add up to zero, so N − 1 of them are enough to keep every linear relation.
    return np.vstack([means, objective.phi_t.T[:-1] - means])


def _shares(problem: Problem, redundant: list[int]) -> tuple[list[int], Floats]:
    """The other terms, and how much of each of them makes up each redundant term."""
    phi_t = problem.objective.phi_t
    kept = sorted(set(range(len(phi_t))) - set(redundant))
    shares = np.zeros((len(kept), len(redundant)))
    # A constant term is a multiple of the intercept. The other terms are found by least squares.
    shares[0] = phi_t[redundant, 0]
    varying = np.flatnonzero(np.ptp(phi_t[redundant], axis=1) > 0)
    if len(varying):
        vectors = _term_vectors(problem.objective)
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
