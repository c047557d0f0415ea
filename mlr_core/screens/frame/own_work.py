"""Whose work the browser holds: the name and number, handing it in, and forgetting it."""

from functools import partial

from mlr_core.data.wording import counted
from mlr_core.lab import files
from mlr_core.lab.homework import answering, file
from mlr_core.lab.homework.marker import practice_column, total
from mlr_core.lab.homework.work import Detail
from mlr_core.lab.lessons.lesson import Lesson
from mlr_core.lab.lessons.opening import open_beat
from mlr_core.lab.practice.kinds import EXERCISES, exercise_for
from mlr_core.lab.settings.run import LONGEST_NAME
from mlr_core.lab.storage import lasting
from mlr_core.lab.visitor import Visitor
from mlr_core.screens.blocks import Button, FileIn, Fold, Group, Parts, Text, TextBox, row, stack
from mlr_core.screens.inputs import attempt, fault


def storage_warning(visitor: Visitor) -> Text | None:
    if visitor.host.has_lasting_storage:
        return None
    return Text(
        "This browser cannot keep your work. Press Hand in before you leave, and open that file to go on.",
        "failed",
    )


def number_box(visitor: Visitor, is_labelled: bool = False) -> TextBox:
    """On Practice the box is labelled, and waits for Enter, because each number has another exercise."""
    number = visitor.work.detail("number")
    return TextBox(
        "student_number",
        "Student number",
        answering.number_on_offer(visitor) or number.value,
        partial(answering.set_number, visitor),
        "Any text will do. It always gives the same exercises, and only those earn you points.",
        placeholder="" if is_labelled else "Student number",
        max_length=LONGEST_NAME,
        is_labelled=is_labelled,
        is_live=not is_labelled,
        entry=lasting.as_stored(number),
    )


def _name_box(visitor: Visitor) -> TextBox:
    def take(text: str) -> None:
        visitor.work.write(Detail("name", text))
        visitor.forms.faults.pop("hand in", None)

    name = visitor.work.detail("name")
    return TextBox(
        "your_name",
        "Your name",
        name.value,
        take,
        placeholder="Your name",
        max_length=LONGEST_NAME,
        is_labelled=False,
        is_live=True,
        entry=lasting.as_stored(name),
    )


def hand_in(visitor: Visitor, lesson: Lesson | None = None) -> Group:
    """The controls for handing in: at the end of `lesson`, or without one, below a Practice sheet."""
    controls = row(
        _name_box(visitor),
        number_box(visitor) if lesson else None,
        Button(
            "Hand in",
            partial(attempt, visitor, "hand in", partial(answering.hand_in, visitor)),
            weight="primary",
        ),
        answer_file_opener(visitor) if lesson else None,
        row(*_forgetting(visitor), name="forgetting"),
        name="hand_in",
    )
    sentences = row(
        _next_step(visitor),
        _progress(visitor, lesson),
        _first_missing(visitor, lesson),
        *(on_other_sheets(visitor) if lesson else ()),
        name="hand_in_notes",
    )
    warning = storage_warning(visitor) if lesson and not visitor.question else None
    return stack(controls, sentences, warning, name="handing_in")


def _progress(visitor: Visitor, lesson: Lesson | None) -> Text:
    marks = visitor.marker.marks(visitor.work)
    if lesson:
        questions = visitor.marker.questions_of(lesson.id)
        worth = {question.column: question.asks.points for question in questions}
        missing = [
            f"question {lesson.question_numbers[question.place.at]}"
            for question in questions
            if question.column not in marks
        ]
    else:
        worth = {practice_column(kind): 1.0 for kind in EXERCISES}
        missing = _unfinished_sheets(visitor)
    points = total(marks.get(column, 0) for column in worth)
    sentences = []
    if worth:
        sentences.append(
            f"{'This lesson' if lesson else 'Practice'}: {points:g} of {_points(total(worth.values()))}."
        )
        sentences.append(f"Missing: {', '.join(missing)}." if missing else "Nothing is missing.")
    if marks.keys() - worth.keys():
        sentences.append(f"All your work: {_points(total(marks.values()))}.")
    return Text(" ".join(sentences), "prompt")


def _points(points: float) -> str:
    return "1 point" if points == 1 else f"{points:g} points"


def _unfinished_sheets(visitor: Visitor) -> list[str]:
    work = visitor.work
    if not work.number and not answering.number_on_offer(visitor):
        return ["your student number"]
    sheets = work.own_sheets
    unfinished = []
    for kind, title in EXERCISES.items():
        if kind not in sheets:
            unfinished.append(f"“{title}”")
            continue
        blank = set(exercise_for(kind, work.number).cells_to_fill) - sheets[kind].keys()
        if blank:
            unfinished.append(f"“{title}” ({counted(len(blank), 'blank cell')})")
    return unfinished


def _next_step(visitor: Visitor) -> Text:
    if message := visitor.forms.faults.get("hand in"):
        return Text(message, "failed")
    work = visitor.work
    if not work.detail("handed in").time:
        return Text(
            "Hand in downloads one file with all your work. You then send it to your teacher.", "prompt"
        )
    if not work.is_handed_in:
        return Text(
            "Your work has changed since the last file. Hand in again, and send the new one.", "prompt"
        )
    return Text(
        f"Downloaded “{file.name_for(work)}”, the work of {work.owner}. "
        "Upload it to your course's site, or send it to your teacher.",
        "passed",
    )


def on_other_sheets(visitor: Visitor) -> Parts:
    """Warn a student whose sheets are mostly under another number, since those sheets earn no points."""
    if number := visitor.work.number_with_most_work:
        yield Text(
            f"Your Practice work is under “{number}”. It counts only if that is your student number.",
            "failed",
        )
        yield Button(
            f"My number is {number}", partial(answering.set_number, visitor, number), key="former_number"
        )


def _first_missing(visitor: Visitor, lesson: Lesson | None) -> Button | None:
    answers = visitor.marker.answers(visitor.work)
    for question in visitor.marker.questions_of(lesson.id) if lesson else ():
        is_answered = question.column in answers and answers[question.column].is_given
        if not is_answered and question is not visitor.question:
            number = question.place.lesson.question_numbers[question.place.at]
            go = partial(open_beat, visitor, question.place)
            return Button(f"Go to question {number}", go, key="first_missing", weight="tertiary")
    return None


def answer_file_opener(visitor: Visitor) -> Fold:
    def receive(name: str, content: bytes) -> None:
        attempt(visitor, "answer file", partial(files.bring, visitor, name, content, "answers"))
        if "answer file" not in visitor.forms.faults:
            # A menu closes when the visitor is given a destination.
            visitor.navigation.destination = visitor.navigation.destination or visitor.navigation.page

    def parts() -> Parts:
        yield Text("To go on from another computer, open the file that Hand in downloaded there.")
        yield FileIn("answer_file", "Choose your answer file", "", receive, max_megabytes=1)
        yield fault(visitor, "answer file")

    return Fold("Open an answer file", parts, "menu")


def owner_row(visitor: Visitor) -> Group:
    """Says whose work the browser holds, where no box shows the name."""
    work = visitor.work
    owner = Text(f"{work.heading}.", "prompt") if not work.is_empty else None
    return row(owner, answer_file_opener(visitor), *_forgetting(visitor), name="owner")


def _forgetting(visitor: Visitor) -> Parts:
    def show_question(is_shown: bool) -> None:
        visitor.navigation.is_confirming_forget = is_shown

    if not lasting.has_anything(visitor):
        return
    if not visitor.navigation.is_confirming_forget:
        yield Button("Forget my work", partial(show_question, True), weight="tertiary")
        return
    is_unsent = answering.contents_of(visitor.work) and not visitor.work.is_handed_in
    warning = "Some of it is not handed in, and this" if is_unsent else "This"
    yield Text(
        f"Remove {_all_that_is_kept(visitor)} from this browser? {warning} cannot be undone.", "failed"
    )
    yield row(
        Button("Yes, forget it", partial(lasting.forget, visitor)),
        Button("No, keep it", partial(show_question, False), weight="primary"),
    )


def _all_that_is_kept(visitor: Visitor) -> str:
    things = answering.contents_of(visitor.work)
    if visitor.work.owner:
        things.insert(0, f"“{visitor.work.owner}”")
    if visitor.own.drawing.current:
        things.append("your drawing")
    if visitor.catalog.own:
        things.append(f"{counted(len(visitor.catalog.own), 'lesson')} of your own")
    *others, last = things
    return f"{', '.join(others)} and {last}" if others else last
