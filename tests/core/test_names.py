import random

from mlr_core.plots import theme
from mlr_core.plots.names import shortened

BIRDS = ["Black-throated blue warbler", "Black-throated green warbler", "Northern mockingbird", "Wren"]


def test_names_with_the_same_ends_keep_the_part_that_differs():
    assert shortened(BIRDS, 11) == ["Bl…blue wa…", "Bl…green w…", "North…gbird", "Wren"]


def test_different_names_stay_different_and_fit():
    rng = random.Random(0)
    for _ in range(500):
        names = list({"".join(rng.choices("ab", [9, 1], k=rng.randint(1, 30))) for _ in range(20)})
        short = shortened(names, most := rng.randint(7, 22))
        assert len(set(short)) == len(names) and max(map(len, short)) <= most


def test_round_off_does_not_decide_a_tie():
    assert theme.decimals(0.91875 + 2e-16) == theme.decimals(0.91875 - 2e-16)
