"""What the screen should show, worked out afresh from the address bar and the uploaded files."""

import io
import re
from urllib.parse import parse_qsl, urlsplit

import mlr_core as mlr
from mlr_core.data.samples import sample
from mlr_core.lab.computing.results import Lab
from mlr_core.lab.explanations.coefficients import coefficient_table
from mlr_core.lab.settings import links
from mlr_core.lab.settings.declaration import declared
from mlr_core.lab.settings.experiment import MAX_RACERS, Experiment
from mlr_core.lab.settings.run import OWN_SOURCES, SolverSettings
from mlr_core.plots.theme import loss_text
from mlr_core.screens.evaluate.matrix import cell_titles
from mlr_core.screens.evaluate.scoring import class_titles
from mlr_core.screens.learning_rate.race import racers
from tests.browser.harness import TABS

READ_SCREEN = """() => {
    const text = (selector, root = document) => root.querySelector(selector)?.textContent;
    const controls = {};
    const kinds = `[role=combobox], [role=radiogroup], [type=range], [type=number], [role=switch],
        [aria-pressed]`;
    for (const input of document.querySelectorAll(kinds)) {
        const holder = input.closest('[data-testid=stElementContainer]');
        if (!holder || input.closest('.sl-board') || !holder.checkVisibility()) continue;
        // A number that is out of range stays in its box, marked as refused.
        if (input.type === 'number' && input.ariaInvalid === 'true' && !input.validity.valid) continue;
        const name = (holder.className.match(/st-key-(\\w+)-[0-9a-f]{8}/)
            ?? holder.className.match(/st-key-slider_(\\w+)/))?.[1] ?? `unbound ${input.ariaLabel}`;
        const all = (selector) => [...holder.querySelectorAll(selector)];
        controls[name] = input.ariaPressed
            ? Object.fromEntries(all('[aria-pressed]').map(n => [n.textContent, n.ariaPressed === 'true']))
            : all('[data-testid=stMultiSelect]').length ? all('[data-tag]').map(n => n.textContent)
            : input.role === 'radiogroup' ? text('[aria-checked=true]', input) ?? null
            : input.role === 'switch' ? input.checked
            : input.type === 'range' ? input.ariaValueText
            : input.type === 'number' ? Number(input.value) : input.value;
    }
    controls.missing = document.querySelector('[class*=st-key-missing-] input')?.value;
    return {
        address: location.href,
        controls,
        pressed: [...document.querySelectorAll('.sl-switches [aria-pressed=true]')].map(n => n.textContent),
        arrows: JSON.parse(document.querySelector('.sl-toggle[aria-pressed]:not(:empty)')?.ariaPressed
            ?? null),
        tab: text('[role=tab][aria-selected=true]'),
        step: text('.sl-readout'),
        loss: text('[data-view=loss] .sl-caption'),
        refused: Boolean(document.querySelector('.st-key-table_refusal [data-testid=stAlert]')),
        trouble: text('.st-key-trouble, [data-testid=stException]'),
    };
}"""
# The table's controls are not in the address. They are true if they give the data that were trained on.
OF_THE_TABLE = {"encoding", "sheet", "header", "label", "features", "decimal", "merge", "compared"}
OF_THE_TABLE |= {
    "left_out",
    "counts_column",
    "categories",
    "missing",
    "missing_in",
    "column_pca",
    "column_pca_in_use",
}
ALIASES = {"exact_rate": "rate", "pca_in_use": "pca", "exact_l2": "l2"}


def untruths(screen, files):
    """`files` has the content of every upload, by name."""
    if screen["trouble"]:
        return [screen["trouble"]]
    address, controls = urlsplit(screen["address"]), screen["controls"]
    parameters = dict(parse_qsl(address.query))
    e, notices = links.from_query(parameters)
    if notices or "v" not in parameters:
        return [f"The address is {screen['address']}", *notices]
    # Beside a refusal, the table's controls are those of the table that is being mended.
    page, lab = address.path.strip("/"), _lab(e, controls, {} if screen["refused"] else files)
    wanted = {name: _wanted(name, shown, e, lab) for name, shown in controls.items()}
    found = [
        f"{name} shows {controls[name]!r}, not {want!r}"
        for name, want in wanted.items()
        if want != controls[name]
    ]
    if screen["tab"] and screen["tab"] != TABS[page].get(e.tab, next(iter(TABS[page].values()))):
        found.append(f"The tab is {screen['tab']}")
    for labels, on in (
        (("Linear", "Log"), e.log),
        (("Train", "Test"), e.rows == "test"),
        (("Steps", "Passes", "Work"), [False, True, "work"].index(e.passes)),
        (("H", "W", "Along"), {"hessian": 0, "weights": 1, "along": 2}.get(e.detail)),
    ):
        if on is not None and (wrong := ({*labels} - {labels[on]}) & {*screen["pressed"]}):
            found.append(f"{wrong} is pressed")
    if screen["arrows"] not in (None, e.arrows):
        found.append("The arrows' switch is wrong")
    if lab and screen["step"] and page != "learning-rate" and (page, e.tab) != ("evaluate", "penalty"):
        lab = lab.at_end_unless_chosen() if page == "evaluate" else lab
        hidden = [""] if e.lesson else []
        if screen["step"] not in [f"Step {lab.step}{end}" for end in (f" of {lab.run.steps}", *hidden)]:
            found.append(f"{screen['step']}, not {lab.step} of {lab.run.steps}")
        is_masked = e.lesson and "?" in (screen["loss"] or "?")
        if not page and not is_masked and f"{loss_text(lab.run.losses[lab.step])}" not in screen["loss"]:
            found.append(f"The loss is {screen['loss']}, not {lab.run.losses[lab.step]}")
    return found


def _lab(e, controls, files):
    """None where the screen does not say which points are in use."""
    if e.source not in OWN_SOURCES:
        return Lab(e)
    name = controls.get("source", "").removeprefix("Your table: ")
    is_plain = controls.get("header") == "Line 1" and "column_pca_in_use" not in controls
    # These are in a fold, which may be closed.
    is_plain &= "counts_column" in controls and not any(name.startswith("reference_") for name in controls)
    is_plain &= not controls.get("missing") and not controls.get("missing_in")
    if (
        e.source != "upload"
        or name not in files
        or not is_plain
        or not all(controls.get("left_out", {0: 0}).values())
    ):
        return None
    try:
        data = mlr.read_dataset(
            io.BytesIO(files[name]),
            features=controls["features"],
            label=controls["label"],
            sheet=controls.get("sheet"),
            counts=controls["counts_column"],
            categories=controls.get("categories"),
            decimal={"Point": ".", "Comma": ","}.get(controls["decimal"]),
        )
    except mlr.DataError:
        return None
    return Lab(e, {"upload": data})


def _as_shown(owner, name, value, shown):
    if isinstance(shown, bool | int | float):
        return float(f"{value:.10g}")
    return declared(owner, name).title(value)


def _wanted(name, shown, e, lab):
    if name == "measurements":
        return [sample(e.source).feature_names[at] for at in e.measurements] if e.has_measurements else None
    # Own lessons and answers are not in the address. Tests of their own follow those controls.
    if name in OF_THE_TABLE or name.startswith(("beat_", "answer_", "reference_", "level_", "new_rows_")):
        return shown
    name = name.removeprefix("present_")
    if name.startswith(("racer", "exact_racer")):
        return _of_the_race(name, shown, e, lab)
    if activation := re.fullmatch(r"activation_(\d)", name):
        return _as_shown(Experiment, "activations", (*e.activations, *[0] * 9)[int(activation[1])], shown)
    if name in _BY_THE_DATA:
        return _BY_THE_DATA[name](e, lab, shown) if lab else shown
    if name == "source" and e.source in OWN_SOURCES:
        title = {"upload": "Your table", "drawn": "Your drawing", "lesson": "The lesson's data"}[e.source]
        return shown if shown.startswith(title) else None
    if name == "source" and e.source == "exercise":
        return "The exercise's points"
    if name in ("count", "target"):
        return str(len(e.activations) if name == "count" else min(e.target + 1, len(e.activations)))
    # A control that is not known here fails the walk, until it is given its truth.
    name = ALIASES.get(name, re.sub("^live_", "", name))
    return _as_shown(Experiment, name, getattr(e, name), shown)


def _of_the_race(name, shown, e, lab):
    if name == "racer":
        count = len(e.racers) or MAX_RACERS
        return shown if shown.removeprefix("Run ") == str(min(e.racer + 1, count)) else None
    index, field = re.fullmatch(r"(?:exact_)?racer_(\d)_(\w+)", name).groups()
    entries = e.racers or (lab and racers(lab))
    if not entries or int(index) >= len(entries):
        return None if entries else shown
    return _as_shown(SolverSettings, field, getattr(entries[int(index)], field), shown)


def _average(e, lab, shown):
    if e.average != "class":
        return e.average.capitalize()
    names = e.typed_classes[: len(e.typed)] if e.tab == "typed" else lab.data.classes
    return shown if e.focus >= len(names) else class_titles(names)[e.focus]


def _cell(e, lab, shown):
    names = lab.data.classes
    return cell_titles(names)[e.cell] if e.cell and max(e.cell) < len(names) else "None"


def _positive(e, lab, shown):
    rows = lab.test if e.rows == "test" and lab.test else lab.training
    return rows.classes[e.positive] if e.positive in rows.y else shown


_BY_THE_DATA = {
    "baseline": lambda e, lab, _: lab.data.classes[e.baseline if e.baseline < len(lab.data.classes) else 0],
    "coefficient": lambda e, lab, _: (names := coefficient_table(lab).names)[
        min(e.coefficient, len(names) - 1)
    ],
    "point": lambda e, lab, _: min(e.point + 1, len(lab.training)),
    # The classes of a drawing are not in the address, and the drawing tests follow the brush.
    "brush": lambda e, lab, shown: shown,
    "calibrated": lambda e, lab, _: dict(enumerate(lab.data.classes)).get(
        e.calibrated, "The predicted class"
    ),
    "average": _average,
    "cell": _cell,
    "positive": _positive,
}
