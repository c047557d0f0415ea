"""Large contents go to the browser once, not with every rerun.

Streamlit's own cache of messages is off in config.toml: when the browser has just dropped a message that
the server refers to, it ends the session. Here the browser only has to say that it lacks the content.
"""

import streamlit as st


def is_new(key: str, identity: str) -> bool:
    """Whether the component `key` still has to be sent this content. From now on it counts as sent."""
    sent = st.session_state.setdefault("sent", {})
    # Streamlit forgets the key of a component that has left the page.
    is_there = key in st.session_state and sent.get(key) == identity
    sent[key] = identity
    return not is_there


def send_again(key: str) -> None:
    st.session_state.setdefault("sent", {}).pop(key, None)
