"""Calling a function in a process of its own, which can be stopped and takes its memory with it.

multiprocessing would import `__main__` again there, and under Streamlit that is whichever page ran last.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor
from contextlib import suppress
from typing import Generic, TypeVar

Result = TypeVar("Result")


class SubprocessJob(Generic[Result]):
    """`work` and its result must be picklable. `future` has the result, or the exception."""

    def __init__(self, work: Callable[[], Result], executor: Executor) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self.is_dropped = False
        self.future = executor.submit(self._run, work)

    def drop(self) -> None:
        self.is_dropped = True
        self.future.cancel()
        if self._process:
            self._process.kill()

    def _run(self, work: Callable[[], Result]) -> Result:
        # With -P and this process's search path, the child imports the very same package.
        command = [sys.executable, "-P", "-m", __name__]
        path = {"PYTHONPATH": os.pathsep.join(sys.path)}
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | path
        ) as child:
            self._process = child
            assert child.stdin and child.stdout
            if self.is_dropped:
                child.kill()
                raise CancelledError
            try:
                with child.stdin:
                    pickle.dump(work, child.stdin, protocol=5)
                outcome: Result | Exception = pickle.load(child.stdout)
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                raise ChildProcessError(
                    "The system stopped the work, probably for lack of memory."
                ) from error
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


def _serve() -> None:
    # Windows has no such call.
    with suppress(AttributeError):
        os.nice(10)
    try:
        work = pickle.load(sys.stdin.buffer)
        outcome = work()
    except Exception as error:
        outcome = error
    # From this protocol on, read-only arrays arrive read-only.
    pickle.dump(outcome, sys.stdout.buffer, protocol=5)


if __name__ == "__main__":
    _serve()
