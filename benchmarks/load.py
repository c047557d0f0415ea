"""Thirty visitors on one server on loopback, speaking Streamlit's protocol: `python -m benchmarks.load`.

Each changes the learning rate every five seconds, to a value that nobody has had before, so the
cache of runs never helps.
"""

import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from threadpoolctl import threadpool_limits
from websockets.asyncio.client import ClientConnection, connect

import mlr_core as mlr
from tests.browser.harness import serving

VISITORS, PERIOD, CHANGES, MINUTES = 30, 5.0, 12, 5


async def rerun(link: ClientConnection, request: BackMsg) -> list[str]:
    """Wait for the whole page, check it, and return the ids of its expanders and number boxes."""
    await link.send(request.SerializeToString())
    ids, has_player = [], False
    while not (message := ForwardMsg.FromString(await link.recv())).HasField("script_finished"):
        element = message.delta.new_element
        if element.HasField("exception") or element.HasField("alert"):
            raise RuntimeError(element)
        has_player |= element.bidi_component.id.endswith("board_player")
        ids += [element.number_input.id, message.delta.add_block.expandable.id]
    if not has_player:
        raise RuntimeError("The page came without its player.")
    return ids


async def visit(address: str, seed: int, period: float) -> list[float]:
    rng, waits = random.Random(seed), []
    stream = address.replace("http", "ws") + "/_stcore/stream"
    async with connect(stream, subprotocols=["streamlit"], max_size=None, proxy=None) as link:
        request = BackMsg()
        request.rerun_script.SetInParent()
        widgets = request.rerun_script.widget_states.widgets
        widgets.add(
            id=next(id for id in await rerun(link, request) if "Solver options" in id), bool_value=True
        )
        rate = widgets.add(id=next(id for id in await rerun(link, request) if "exact_rate" in id))
        due = time.perf_counter() + period * (1 + rng.random())
        for change in range(CHANGES):
            # Nobody keeps exact time, so the same visitors do not always collide.
            await asyncio.sleep(due + period * (change + rng.uniform(-0.1, 0.1)) - time.perf_counter())
            rate.double_value, start = 10 ** rng.uniform(-3, 0), time.perf_counter()
            await rerun(link, request)
            waits.append(time.perf_counter() - start)
    return waits


async def main(address: str, server: psutil.Process) -> None:
    lone = np.median(await visit(address, -1, 1.0))
    for minute in range(MINUTES):
        room = asyncio.gather(*(visit(address, 100 * minute + seat + 2, PERIOD) for seat in range(VISITORS)))
        memory, threads = [], []
        server.cpu_percent()
        psutil.cpu_times_percent()
        while not room.done():
            await asyncio.sleep(1)
            memory.append(server.memory_info().rss / 2**20)
            threads.append(server.num_threads())
        middle, slow = np.percentile(room.result(), [50, 95])
        # A virtual machine's host can take the cores away, which slows the room and is not the app's doing.
        stolen = getattr(psutil.cpu_times_percent(), "steal", 0)
        print(
            f"Minute {minute + 1}: no errors; alone {lone * 1e3:.0f} ms, median {middle * 1e3:.0f} ms, "
            f"95% within {slow * 1e3:.0f} ms = {slow / lone:.1f}×; "
            f"peak {max(memory):.0f} MB, {max(threads)} threads, "
            f"{server.cpu_percent():.0f}% of a core; the host took {stolen:.0f}% of the machine"
        )


def blas_threads() -> None:
    """Eight visitors' Newton fits at once, with BLAS held to one thread as the app has it, and not."""
    data, seconds = mlr.generate(classes=10, points=5000), {}
    for limit in (1, None):
        with threadpool_limits(limit), ThreadPoolExecutor(8) as pool:
            start = time.perf_counter()
            list(pool.map(lambda _: mlr.fit(data, l2=1, basis=mlr.Polynomial(2)), range(32)))
            seconds[limit] = time.perf_counter() - start
    print(f"BLAS on every core takes {seconds[None] / seconds[1]:.1f}× as long as on one thread")


if __name__ == "__main__":
    blas_threads()
    with serving() as (served, process):
        asyncio.run(main(served, psutil.Process(process.pid)))
