"""An exercise's worked solution: the lab's own pages, with the exercise's numbers."""

from mlr_core.lab.practice.kinds import exercise_for
from mlr_core.lab.settings.experiment import Experiment
from mlr_core.lab.settings.run import RunSettings
from mlr_core.lab.visitor import Visitor


def _solution(visitor: Visitor) -> Experiment:
    e = visitor.experiment
    student = e.student if e.solving else visitor.student
    settings = exercise_for(e.exercise, student).solution
    return Experiment(student=student, exercise=e.exercise, solving=True, present=e.present, **settings)


def has_changed_solution(visitor: Visitor) -> bool:
    """Whether the numbers on the screen are no longer those of the exercise."""
    shown = vars(visitor.experiment)
    wanted = vars(_solution(visitor))
    return any(shown[name] != wanted[name] for name in (*RunSettings.model_fields, "step", "typed"))


def show_solution(visitor: Visitor) -> None:
    if not visitor.experiment.solving:
        visitor.navigation.before_solution = visitor.experiment
    solution = _solution(visitor)
    visitor.experiment = solution
    visitor.navigation.destination = exercise_for(solution.exercise, solution.student).page
    visitor.forms.faults.clear()
    visitor.forms.discard_drafts(lambda box: box.endswith(" (solution)"))


def leave_solution(visitor: Visitor, stay: bool = False) -> None:
    """Go back to the settings from before the solution. `stay` keeps the page and its tab."""
    e = visitor.experiment
    before = visitor.navigation.before_solution or Experiment(student=e.student, exercise=e.exercise)
    visitor.experiment = before.changed(tab=e.tab if stay else "exercise")
    visitor.navigation.before_solution = None
    visitor.navigation.destination = None if stay else "practice"
