"""The pictures of a handout. tests/browser/test_lesson_formulas.py has its formulas."""

import re

from mlr_core.lab.lessons import file
from mlr_core.screens.lessons.handout import handout
from tests.screens.test_beats import LESSON


def pictures_of(*beats):
    [lesson] = file.load((LESSON % "\n[[lesson.beat]]\n".join(beats)).encode())
    sections = handout(lesson).decode().split("<section>")[1:]
    return ["".join(re.findall(r'<img alt="" src="([^"]+)"', section)) for section in sections]


def test_each_beat_has_its_picture_and_a_question_does_not_show_its_answer():
    question = 'hide = ["future", "verdict", "numbers"]\nsettings = { source = "%s" }'
    answer = 'says = "answer"\nsettings = { source = "%s" }'
    pictures = pictures_of(
        *(beat % source for source in ("blobs", "rings", "iris") for beat in (question, answer))
    )
    assert all(pictures) and len(set(pictures)) == 6


def test_a_picture_is_not_printed_twice_in_a_row():
    same = 'says = "remark"\nsettings = { source = "iris" }'
    assert [bool(picture) for picture in pictures_of(same, same)] == [True, False]
