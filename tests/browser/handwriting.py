"""Simulated pen strokes of clear digits, as SVG paths 100 units high. A name starts with its digit."""

import re

import numpy as np

# pen.js was tuned on these.
TUNING = {
    "0 oval": "M30 0 C-10 0 -10 100 30 100 C70 100 70 0 30 0",
    "0 round": "M42 0 C-14 0 -14 100 42 100 C98 100 98 0 42 0",
    "1 bar": "M0 0 L0 100",
    "1 flag": "M0 25 L25 0 L25 100",
    "1 foot": "M5 20 L28 0 L28 100 M0 100 L56 100",
    "2 printed": "M3 25 C5 -8 60 -8 58 28 C56 50 20 75 0 100 L62 100",
    "2 looped": "M8 20 C25 -12 70 0 52 50 C40 90 5 110 2 88 C2 65 40 85 68 100",
    "3 round": "M3 15 C25 -15 90 20 25 47 C95 60 45 125 0 86",
    "3 flat": "M3 0 L56 0 L24 40 C85 40 60 125 0 90",
    "4 open": "M10 0 L2 58 L65 58 M50 5 L50 100",
    "4 closed": "M50 100 L50 0 L0 68 L68 68",
    "5 printed": "M55 0 L10 0 L5 45 C75 15 80 125 0 90",
    "5 two strokes": "M12 2 L8 42 C80 35 65 115 2 95 M12 2 L65 0",
    "6 printed": "M55 12 C35 -15 0 5 0 55 C0 115 60 110 60 68 C60 30 10 30 0 62",
    "6 stem": "M42 0 C15 20 0 50 2 75 C5 110 60 105 58 75 C55 48 15 52 5 80",
    "7 plain": "M0 0 L62 0 L20 100",
    "7 barred": "M0 0 L58 0 L25 100 M15 52 L68 52",
    "8 rings": "M30 0 C-3 0 -3 45 30 45 C63 45 63 0 30 0 M30 45 C-10 45 -10 100 30 100 C70 100 70 45 30 45",
    "8 crossed": "M52 12 C30 -15 -25 15 28 48 C80 80 50 100 28 100 C0 100 -10 75 28 48 C45 35 58 25 52 12",
    "9 stem": "M55 15 C40 -15 -5 5 2 32 C10 58 50 45 55 15 L52 100",
    "9 printed": "M5 88 C25 115 60 95 60 45 C60 -15 0 -10 0 32 C0 70 50 70 60 38",
}
# These only measure it.
HELD_OUT = {
    "0 narrow": "M25 0 C-5 10 -10 100 20 100 C52 100 55 0 18 4",
    "0 unclosed": "M28 2 C-8 20 -5 100 32 100 C75 98 78 10 42 0",
    "1 leaning": "M18 0 L0 100",
    "1 short foot": "M4 14 L20 0 L20 100 M2 100 L38 100",
    "1 wide foot": "M8 28 C20 20 28 10 34 0 L32 99 M0 100 L66 98",
    "1 long flag": "M0 42 L38 0 L36 100",
    "2 swan": "M6 32 C-5 -5 62 -15 54 30 C48 55 5 65 2 100 L60 97",
    "2 angular": "M0 12 C20 -5 55 -5 52 20 L4 98 L70 100",
    "3 printed": "M2 20 C8 -8 56 -5 55 24 C54 42 38 47 22 47 C45 47 60 55 60 73 C58 108 5 108 0 78",
    "3 quick": "M8 6 C60 -15 65 30 18 45 C80 45 60 100 0 100",
    "4 square": "M0 0 L0 50 L55 50 M55 0 L55 100",
    "4 leaning": "M32 0 L0 64 L72 60 M54 22 L44 100",
    "4 printed": "M46 0 L0 72 L64 72 M48 0 L48 100",
    "5 round": "M58 0 L14 0 L6 48 C25 28 62 35 62 68 C60 108 10 108 0 80",
    "5 quick": "M62 0 L16 6 C5 45 10 38 35 45 C75 65 45 112 0 96",
    "6 hooked": "M58 20 C50 -10 2 -10 2 50 C0 90 15 100 32 100 C70 98 72 40 34 40 C18 40 6 50 3 64",
    "6 arched": "M50 3 C15 -8 0 25 0 62 C0 112 62 112 62 70 C62 35 15 35 1 58",
    "6 straight": "M38 0 L6 58 C-10 112 62 112 58 70 C55 42 20 42 6 58",
    "7 hooked": "M0 18 L0 0 L60 0 C40 30 28 65 26 100",
    "7 steep": "M0 4 L55 0 L38 100",
    "8 printed": "M30 46 C-8 35 2 0 30 0 C58 0 68 35 30 46 C-14 58 -4 100 30 100 C64 100 74 58 30 46",
    "8 quick": "M50 5 C10 -12 -8 25 25 48 C62 75 45 102 22 100 C-10 92 10 60 58 14",
    "9 leaning": "M60 8 C25 -15 -12 25 8 42 C25 52 50 35 60 8 L35 100",
    "9 tailed": "M56 20 C50 -10 0 -5 0 26 C2 58 50 52 56 20 C62 70 55 105 8 98",
}


def _points(stroke):
    """Along one "M…" of a path."""
    (_, start), *pieces = [
        (piece[0], np.array(piece[1:].split(), dtype=float).reshape(-1, 2))
        for piece in re.findall("[MLC][^MLC]+", stroke)
    ]
    points, t = list(start), np.linspace(0, 1, 13)[1:, None]
    for kind, given in pieces:
        at = points[-1]
        if kind == "L":
            points.extend((1 - t) * at + t * given[0])
        else:
            weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
            points.extend(weights @ np.vstack([at, given]))
    return np.array(points)


def drawings(path, count, seed=0):
    """Each has a size, a width, a slant and a wobble of its own."""
    rng = np.random.default_rng([seed, *path.encode()])
    strokes = [_points(stroke) for stroke in re.findall("M[^M]+", path)]
    for _ in range(count):
        width, slant, tilt = rng.uniform(0.8, 1.25), rng.normal(-0.05, 0.08), rng.normal(0, 0.05)
        shape = rng.uniform(1.2, 2.4) * np.array([[width, tilt], [slant, 1]])
        phases = rng.uniform(0, 2 * np.pi, 2)
        wobbled = [stroke + 2.5 * np.sin(stroke[:, ::-1] / 18 + phases) for stroke in strokes]
        yield [(stroke @ shape + 50 + rng.normal(0, 0.7, stroke.shape)).tolist() for stroke in wobbled]
