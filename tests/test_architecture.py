"""The claims of docs/architecture.md that import-linter cannot check."""

import ast
import re
from collections import Counter
from pathlib import Path

import mlr_core
from mlr_core.lab.panels import PANELS_BY_NAME
from mlr_core.lab.settings.experiment import PAGES

PACKAGE = Path(mlr_core.__file__).parent
MOST_FILES_IN_A_FOLDER = 16
# These two take a group's name by position. `row` and `stack` take it only as a keyword.
POSITION_OF_NAME = {"Group": 2, "grid": 1}


def source_files(*folders):
    files = [file for folder in folders for file in (PACKAGE / folder).rglob("*")]
    sources = [file for file in files if file.suffix in (".py", ".js", ".css", ".html")]
    assert sources, folders
    return sources


def lines_matching(patterns, files):
    pattern = re.compile("|".join(patterns))
    return [
        f"{file.relative_to(PACKAGE)}:{number}: {line.strip()}"
        for file in files
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), start=1)
        if pattern.search(line)
    ]


def any_of(names):
    return f"(?:{'|'.join(map(re.escape, names))})"


def test_the_player_names_no_panel():
    panel = any_of(PANELS_BY_NAME)
    selector = rf"""data-view[~|^$*]?=\\?["']?{panel}\b"""
    # A comparison of `kind` is allowed, though some kinds of view share their name with a panel.
    comparison = rf"""\b(?:name|view|enlarged)\s*[!=]==?\s*["']{panel}["']"""
    reversed_comparison = rf"""["']{panel}["']\s*[!=]==?\s*[\w.?]*\b(?:name|view|enlarged)\b"""
    files = source_files("playback/js", "playback/css")
    assert lines_matching([selector, comparison, reversed_comparison], files) == []


def group_names(files):
    """The names that these files give to groups. Of an f-string, the fixed beginning is taken."""
    names = set()
    for file in files:
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if not isinstance(call, ast.Call):
                continue
            function = ast.unparse(call.func).rpartition(".")[2]
            if function not in ("Group", "grid", "row", "stack"):
                continue
            arguments = [keyword.value for keyword in call.keywords if keyword.arg == "name"]
            if function in POSITION_OF_NAME:
                arguments += call.args[POSITION_OF_NAME[function] :][:1]
            for argument in arguments:
                if literal := re.match(r"f?'(\w+)", ast.unparse(argument)):
                    names.add(literal[1])
    return names


def names_of_page_groups():
    """The names that a page's own folder gives to groups, and no shared code does."""
    page_folders = {PACKAGE / "screens" / page.replace("-", "_") for page in PAGES}
    files = [file for file in source_files("screens") if file.suffix == ".py"]
    of_pages = group_names(file for file in files if file.parent in page_folders)
    shared = group_names(file for file in files if file.parent not in page_folders)
    return of_pages - shared


def test_no_host_names_a_group_of_one_page():
    names = names_of_page_groups()
    assert names
    group = any_of(names)
    # Streamlit makes a class of a container's key, which for a form begins with "typing_".
    in_the_app = rf"st-key-(?:typing_)?{group}\b"
    on_the_site = rf"""data-name[~|^$*]?=\\?["']?{group}\b"""
    comparison = rf"""\bname\s*[!=]==?\s*["']{group}["']"""
    assert lines_matching([in_the_app, on_the_site, comparison], source_files("ui", "site/web")) == []


def test_no_folder_holds_too_many_source_files():
    counts = Counter(file.parent.relative_to(PACKAGE) for file in source_files("."))
    assert {folder: count for folder, count in counts.items() if count > MOST_FILES_IN_A_FOLDER} == {}
