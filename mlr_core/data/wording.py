"""Lists in notes."""

from collections.abc import Sequence


def _listed(items: Sequence[str], most: int) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def quoted(names: Sequence[str], most: int = 6) -> str:
    return _listed([f"“{name}”" for name in names], most)


def describe_lines(lines: Sequence[int], most: int = 8) -> str:
    return f"line{'s' * (len(lines) > 1)} {_listed([str(line) for line in lines], most)}"


def count_rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
