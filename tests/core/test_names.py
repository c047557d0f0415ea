import random

from mlr_core.plots import theme
from mlr_core.plots.names import shortened

BIRDS = ["Black-throated blue warbler", "Black-throated green warbler", "Northern mockingbird", "Wren"]


def test_names_with_the_same_ends_keep_the_words_that_differ():
    assert shortened(BIRDS, 11) == ["Black…blue", "Black…green", "North…gbird", "Wren"]
    sections = [f"Applied Statistics section {n} {when}" for n in (1, 10) for when in ("morning", "evening")]
    assert shortened(sections, 11) == ["…1 morning", "…1 evening", "…10 morning", "…10 evening"]
    assert shortened(["Construction", "Conservation"], 9) == ["Construc…", "Conserva…"]


def test_a_shortened_name_fits_no_other_class():
    marshes = [f"Southern coastal salt marsh ({kind})" for kind in ("tidal", "non-tidal")]
    assert shortened(marshes, 15) == ["Southern…tidal", "South…non-tidal"]
    kinds = ("lowland mixed coniferous", "lowland mixed deciduous", "upland mixed deciduous")
    forests = [f"Northern {kind} forest" for kind in kinds]
    assert shortened(forests, 11) == ["…coniferous", "…lowl deci", "Nort…upland"]


def test_different_names_stay_different_and_fit_in_any_order():
    rng, words = random.Random(0), ["aaaa", "aaab", "1", "Bb", "…", "_"]
    for _ in range(500):
        names = list({" ".join(rng.choices(words, k=rng.randint(1, 8))) for _ in range(20)})
        short = shortened(names, most := rng.randint(7, 22))
        assert len(set(short)) == len(names) and max(map(len, short)) <= most
        assert shortened(names[::-1], most)[::-1] == short


def test_round_off_does_not_decide_a_tie():
    assert theme.decimals(0.91875 + 2e-16) == theme.decimals(0.91875 - 2e-16)
