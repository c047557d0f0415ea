import os


def pytest_configure(config):
    # Many containers forbid bytecode beside the sources. Each server and script that a test starts would
    # then compile Streamlit, pandas and scipy afresh, so they share a cache of the tests' own.
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(config.rootpath / ".bytecode_cache"))
    # There is a worker for each core. More threads than that only spin against one another.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
