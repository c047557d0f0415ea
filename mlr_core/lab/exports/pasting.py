"""Copying this package's own source into a script, so that the script holds just what it uses."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mlr_core import textbook
from mlr_core.lab.exports import plain
from mlr_core.training.solvers.base import shuffled

# The line that defines each name that pasted code may take from outside its own module.
_IMPORTS = {
    "Callable": "from collections.abc import Callable",
    "lru_cache": "from functools import lru_cache",
    "Any": "from typing import Any",
    "NamedTuple": "from typing import NamedTuple",
    "keras": "import keras",
}
_ARRAY_TYPES = ("Matrix", "Floats", "Ints")


def class_source(name: str, settings: Mapping[str, object], methods: Sequence[Callable[..., Any]]) -> str:
    """A class that has fixed settings, and copies of some methods."""
    attributes = "".join(f"{setting} = {value!r}\n" for setting, value in settings.items())
    sources = [textwrap.dedent(inspect.getsource(method)) for method in methods]
    body = "\n".join([attributes, *sources])
    return f"class {name}:\n{textwrap.indent(body, '    ')}"


def definitions_for(code: str) -> str:
    """The imports and functions that `code` needs, directly or through one another."""
    available = _pastable()
    needed = _outside_names(code)
    unread = list(needed & available.keys())
    sources = {}
    while unread:
        name = unread.pop()
        sources[name] = inspect.getsource(available[name])
        new_names = _outside_names(sources[name]) - needed
        needed |= new_names
        unread += new_names & available.keys()

    imports = [line for name, line in _IMPORTS.items() if name in needed]
    aliases = [f"{name} = np.ndarray" for name in _ARRAY_TYPES if name in needed]
    head = "\n".join([*imports, "import numpy as np", "", *aliases]).rstrip() + "\n"
    return "\n\n".join([head, *(sources[name] for name in available if name in sources)])


def _pastable() -> dict[str, Any]:
    """The functions and classes that a script may use, in the order in which it gets them."""
    found: dict[str, Any] = {}
    for module in (textbook, plain):
        for name, value in vars(module).items():
            if getattr(value, "__module__", None) == module.__name__:
                found[name] = value
    return found | {"shuffled": shuffled}


def _outside_names(code: str) -> set[str]:
    """The names that `code` reads, except for its own variables and parameters."""
    read = set()
    local = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            read.add(node.id)
        elif isinstance(node, ast.Name):
            local.add(node.id)
        elif isinstance(node, ast.arg):
            local.add(node.arg)
    return read - local
