"""Reruns take turns, and none can hold up the others."""

import importlib
from concurrent.futures import ThreadPoolExecutor

import pytest
import streamlit as st

from mlr_core.ui import shell, turns


def test_a_turn_ends_with_a_rerun_that_is_abandoned():
    with pytest.raises(InterruptedError), turns.taking_turn(0):
        assert turns._turn.locked()
        raise InterruptedError
    assert not turns._turn.locked()


def test_a_visitor_out_of_patience_goes_ahead_and_leaves_the_turn_with_its_holder():
    def impatient():
        with turns.taking_turn(0) as give_way:
            give_way()
            return "served"

    with turns.taking_turn(0), ThreadPoolExecutor(1) as other:
        assert other.submit(impatient).result(timeout=30) == "served"
        assert turns._turn.locked()


@pytest.mark.parametrize(("patience", "kept"), [(3600, True), (-1, False)])
def test_only_long_work_gives_up_its_turn(monkeypatch, patience, kept):
    monkeypatch.setattr(shell, "_PATIENCE", patience)
    with turns.taking_turn(0) as give_way:
        shell._progress_bar(st.empty(), give_way)("Training", 0.5)
        assert turns._turn.locked() == kept


def test_the_blas_limit_is_set_in_the_thread_that_works():
    # scikit-learn brings OpenMP, which keeps a limit for each thread as MKL does.
    importlib.import_module("sklearn.linear_model")
    turns._pools.cache_clear()
    with ThreadPoolExecutor(1) as other:
        pools = other.submit(turns.on_one_thread(lambda: turns._pools().select(user_api="openmp").info()))
    assert {pool["num_threads"] for pool in pools.result()} == {1}
