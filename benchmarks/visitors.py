"""Visitors without a browser, who speak Streamlit's protocol to a server on loopback."""

import asyncio
import io
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import numpy as np
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

HEAVY = "points=40000&classes=20&basis=poly4&solver=newton&newton_steps=100"


@asynccontextmanager
async def tab(address: str, query: str = "") -> AsyncIterator[tuple[ClientConnection, BackMsg]]:
    stream = address.replace("http", "ws") + "/_stcore/stream"
    async with connect(
        stream, subprotocols=["streamlit"], max_size=None, proxy=None, ping_timeout=None
    ) as link:
        request = BackMsg()
        request.rerun_script.query_string = query
        yield link, request


async def rerun(link: ClientConnection, request: BackMsg) -> tuple[list[str], str]:
    """Wait for the whole page, and check it. Returns its widgets' ids, and the session's."""
    await link.send(request.SerializeToString())
    ids, session = [], ""
    while True:
        message = ForwardMsg.FromString(await link.recv())
        if (
            message.HasField("script_finished")
            and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        ):
            break
        session = session or message.new_session.initialize.session_id
        element = message.delta.new_element
        if element.HasField("exception") or (
            element.HasField("alert") and "reload" not in element.alert.body
        ):
            raise RuntimeError(element)
        widgets = element.number_input, element.file_uploader, element.bidi_component, element.button
        ids += [widget.id for widget in widgets] + [message.delta.add_block.expandable.id, element.html.body]
    if not any(id.endswith("board_player") for id in ids):
        raise RuntimeError("The page came without its player.")
    return ids, session


async def change_rates(address: str, seed: int, period: float, changes: int) -> list[float]:
    """Each to a value that nobody has had before, so the cache of runs never helps."""
    rng, waits = random.Random(seed), []
    async with tab(address) as (link, request):
        widgets = request.rerun_script.widget_states.widgets
        ids, _ = await rerun(link, request)
        widgets.add(id=next(id for id in ids if "Solver options" in id), bool_value=True)
        ids, _ = await rerun(link, request)
        rate = widgets.add(id=next(id for id in ids if "exact_rate" in id))
        due = time.perf_counter() + period * (1 + rng.random())
        for change in range(changes):
            # Nobody keeps exact time, so the same visitors do not always collide.
            await asyncio.sleep(due + period * (change + rng.uniform(-0.1, 0.1)) - time.perf_counter())
            rate.double_value, start = 10 ** rng.uniform(-3, 0), time.perf_counter()
            await rerun(link, request)
            waits.append(time.perf_counter() - start)
    return waits


async def arrive(address: str, seed: int, delay: float = 0) -> float:
    """The wait for a first page, with a run that no cache has."""
    await asyncio.sleep(delay)
    start = time.perf_counter()
    async with tab(address, f"v=1&rate={10 ** random.Random(seed).uniform(-3, 0)}") as (link, request):
        await rerun(link, request)
        return time.perf_counter() - start


async def train_heavily(address: str, seed: int) -> None:
    async with tab(address, f"{HEAVY}&data_seed={seed}") as (link, request):
        await rerun(link, request)


def large_table() -> bytes:
    """200,000 rows of 38 numbers and a class."""
    rng, file = np.random.default_rng(0), io.BytesIO()
    labels = rng.integers(3, size=(200_000, 1))
    header = ",".join([*(f"x{column}" for column in range(38)), "class"])
    rows = np.hstack([rng.normal(labels + 5, size=(200_000, 38)), labels])
    np.savetxt(file, rows, ["%.3f"] * 38 + ["%d"], ",", header=header, comments="")
    return file.getvalue()


async def upload(address: str, table: bytes) -> None:
    """The server must have its XSRF protection off, which needs a browser's cookie."""
    async with tab(address) as (link, request):
        ids, session = await rerun(link, request)
        asking = BackMsg(
            file_urls_request={"request_id": "1", "file_names": ["t.csv"], "session_id": session}
        )
        await link.send(asking.SerializeToString())
        while not (answer := ForwardMsg.FromString(await link.recv())).HasField("file_urls_response"):
            pass
        urls, direct = answer.file_urls_response.file_urls[0], requests.Session()
        direct.trust_env = False
        sent = await asyncio.to_thread(
            direct.put, address + urls.upload_url, files={"file": ("t.csv", table)}
        )
        sent.raise_for_status()
        widget = request.rerun_script.widget_states.widgets.add(
            id=next(id for id in ids if "table_file" in id)
        )
        widget.file_uploader_state_value.uploaded_file_info.add(
            name="t.csv", file_id=urls.file_id, file_urls=urls
        )
        if not any("200,000 rows" in text for text in (await rerun(link, request))[0]):
            raise RuntimeError("The table is not in use.")
