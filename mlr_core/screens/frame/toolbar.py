"""Share, export and present."""

from functools import partial
from urllib.parse import urlsplit

from mlr_core.data.dataset import DataError
from mlr_core.lab import files
from mlr_core.lab.lessons import writing
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.settings import links
from mlr_core.lab.settings.run import OWN_SOURCES
from mlr_core.lab.sharing import shared_experiment
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, FileIn, FileOut, Fold, Parts, Text, grid, row
from mlr_core.screens.frame.symbols import has_formulas, symbols
from mlr_core.screens.inputs import attempt, fault
from mlr_core.screens.tabs import Describe

_MOST_IN_A_QR_CODE = 1200


def toolbar(visitor: Visitor, in_present: Describe) -> Parts:
    if visitor.experiment.present:
        # A lesson's bar has the button, which saves a row of the screen.
        if not visitor.place:
            yield from in_present(visitor)
            yield leave_button(visitor, "Leave presentation")
        return
    if visitor.catalog.own:
        yield _add_button(visitor)
    if has_formulas(visitor):
        yield Fold("Symbols", symbols, "dialog", "Our symbols, beside those of other books.", title="Symbols")
    yield Fold("Share", partial(_share, visitor), "menu", "Link, save, open and export.")
    explained = "Large text and no sidebar. A clicker steps, and its third button plays."
    yield Button("Present", partial(visitor.change, present=True), explained)


def leave_button(visitor: Visitor, label: str) -> Button:
    leave = partial(visitor.change, present=False)
    return Button(label, leave, "End the presentation (Escape).", "leave_presentation", "tertiary")


def _add_button(visitor: Visitor) -> Button | None:
    if visitor.navigation.page == "lessons" or not visitor.host.writes_lessons:
        return None
    explained = "Make this page, as it is now, the next beat of a lesson of your own."
    add = partial(writing.add_screen, visitor)
    return Button("Add to a lesson", add, explained, is_enabled=not writing.is_just_added(visitor))


def _share(visitor: Visitor) -> Parts:
    link = visitor.host.link(visitor.navigation.page, links.to_query(shared_experiment(visitor)))
    yield Text(" to these settings, this page and this step", lead="Link")
    yield Text(link, "code")
    explained = "The link as a large picture, for phones."
    yield row(
        Fold("QR code", partial(_qr_code, link), "dialog", explained, title="Scan to open this screen"),
        None if visitor.catalog.own else _add_button(visitor),
    )
    source = visitor.experiment.source
    if source in OWN_SOURCES and not (source == "lesson" and visitor.place):
        yield Text(
            "A link does not hold uploaded or drawn data. Save the experiment to share them too.", "warning"
        )
    if place := visitor.place:
        if place.lesson in visitor.catalog.own:
            yield Text(
                "Others cannot open this link, because only this browser has the lesson. Give them its file, "
                "from Lessons › Your own.",
                "warning",
            )
        explained = "Its words, formulas and notes as one page. Open it in a browser, and print it."
        yield FileOut(
            "This lesson as a handout", f"{place.lesson.id}.html", partial(_handout, place.lesson), explained
        )
    yield from _downloads(visitor)
    yield Text("For slides: enlarge any panel, and press the arrow in its corner.", "note")

    def open_file(name: str, content: bytes) -> None:
        bring = partial(files.bring, visitor, name, content, "experiment")
        attempt(visitor, "experiment", bring, "Nothing was changed.")

    explained = "A file made by Save experiment. It replaces the current settings."
    # A refusal comes first, since below the uploader it would be past the menu's edge.
    yield fault(visitor, "experiment")
    yield FileIn("experiment_file", "Open an experiment", explained, open_file)


def _handout(lesson: Lesson) -> bytes:
    # A handout's pictures need the code of other pages, which the first picture should not wait for.
    from mlr_core.screens.lessons.handout import handout

    return handout(lesson)


def _qr_code(link: str) -> Parts:
    if urlsplit(link).hostname in ("localhost", "127.0.0.1"):
        yield Text(
            "Only this computer can open this address. Start the app with “--server.address 0.0.0.0” and "
            "open it at its network address, or publish “softmax-lab site”.",
            "warning",
        )
    if len(link) > _MOST_IN_A_QR_CODE:
        yield Text("This link is too long for a QR code. Save the experiment, and share that.", "warning")
    else:
        yield Text(link, "qr")


def _downloads(visitor: Visitor) -> Parts:
    # The first picture should not wait for the code of four exports.
    from mlr_core.screens.frame.downloads import downloads

    # A file is made after the click, when there is no way left to give a reason.
    try:
        visitor.lab.refuse_heavy_run()
    except DataError as refusal:
        yield grid(downloads(visitor, has_run=False), "downloads", least_width=150, most_columns=2)
        yield Text(f"The others need the run. {refusal}", "remark")
    else:
        yield grid(downloads(visitor), "downloads", least_width=150, most_columns=2)
