"""Lists and counts in sentences."""

from collections.abc import Sequence


def _listed(items: Sequence[str], most: int) -> str:
    listed = ", ".join(items[:most])
    if len(items) > most:
        listed += f" and {len(items) - most:,} more"
    return listed


def quoted(names: Sequence[str], most: int = 6) -> str:
    return _listed([f"“{name}”" for name in names], most)


def describe_lines(lines: Sequence[int], most: int = 8) -> str:
    noun = "lines" if len(lines) > 1 else "line"
    return f"{noun} {_listed([str(line) for line in lines], most)}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def count_rows(count: int) -> str:
    return counted(count, "row")
