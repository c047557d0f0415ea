"""Terms are explained where they appear."""

from mlr_core.playback.glossary import explained
from mlr_core.screens import markup
from mlr_core.screens.blocks import Text
from tests.screens.viewer import Viewer


def test_a_term_is_explained_once_with_its_other_names_and_a_name_never():
    pieces = explained("The L2 penalty, activations and SGD. More activations of “loss”.")
    meanings = dict(piece for piece in pieces if isinstance(piece, tuple))
    assert list(meanings) == ["L2 penalty", "activations", "SGD"]
    assert all(word in str(meanings) for word in ("weight decay", "C is 1 / L2", "logit", "score", "epoch"))
    assert "<b>" not in markup.of_text(Text("The loss of <b>x</b>"))
    assert "multinomial" in markup.of_text(next(text for text in Viewer().body if isinstance(text, Text)))


def test_the_sweeps_marks_explain_their_words():
    [(board, _)] = Viewer("learning-rate").boards
    assert "sure to lower the loss" in board["terms"]["safe"] and "converge" in board["terms"]["edge"]


def test_the_first_screens_captions_explain_their_words():
    [(board, _)] = Viewer().boards
    assert {"train", "test", "rank", "condition", "accuracy"} <= board["terms"].keys()
