"""Every use of Streamlit's private names. If one disappears, only the feature that uses it is lost."""

import logging
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _optional(function: Callable[Arguments, Result]) -> Callable[Arguments, Result | None]:
    @wraps(function)
    def attempt(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result | None:
        try:
            return function(*arguments, **named)
        except (AttributeError, ImportError, TypeError) as error:
            _warn_once(f"{function.__name__} does not work with this Streamlit, and is skipped: {error}")
            return None

    return attempt


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)


@_optional
def expire_sessions() -> set[str]:
    """Streamlit drops an expired session only when another tab closes, which in an empty room is never.

    Returns the ids of the sessions that there were.
    """
    from streamlit import runtime

    server: Any = runtime.get_instance()
    manager = server._session_mgr  # noqa: SLF001
    closed = manager._session_storage._cache  # noqa: SLF001
    present = {*closed, *(info.session.id for info in manager.list_active_sessions())}
    closed.expire()
    return present


@_optional
def free_upload(file: Any) -> None:
    """Streamlit would hold every file until the session ends."""
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


@_optional
def config_files() -> list[Path]:
    """The files in which Streamlit looks for settings, from the lowest priority to the highest."""
    from streamlit import config

    return [Path(name) for name in config.get_config_files("config.toml")]


@_optional
def environment_variable(option: str) -> str:
    from streamlit.config_option import ConfigOption

    return ConfigOption(option).env_var
