"""A room of visitors on one server: `python -m benchmarks.load [SCENE ...]`.

Each changes the learning rate every five seconds for a minute, with or without three heavy neighbours.
A scene is quiet, training, uploading, leaving, or a number of visitors. In the scenes arriving and
arriving-training, new visitors keep a server 60% busy from the moment that it starts. The heavy runs of
arriving-training begin at that moment too.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

import mlr_core as mlr
from benchmarks.visitors import arrive, change_rates, large_table, train_heavily, upload
from tests.browser.harness import serving

VISITORS, PERIOD, CHANGES = 30, 5.0, 12
SCENES = ("quiet", "training", "uploading", "leaving", "60")
ARRIVALS = ("arriving", "arriving-training")
FLAGS = ["--server.enableXsrfProtection=false"]
# Streamlit keeps a closed tab's session for two minutes.
AFTER_LEAVING = 150


def megabytes(server: psutil.Process) -> float:
    return float(server.memory_info().rss / 1e6)


async def timed(work: Awaitable[None]) -> float:
    """It starts when the room has settled down to its changes."""
    await asyncio.sleep(2 * PERIOD)
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


async def scene(name: str, address: str, server: psutil.Process, lone: float, seed: int) -> None:
    table = large_table() if name == "uploading" else b""
    seats = range(seed, seed + (int(name) if name.isdigit() else VISITORS))
    heavy = {"training": lambda n: train_heavily(address, n), "uploading": lambda _: upload(address, table)}
    neighbours = asyncio.gather(*(timed(heavy[name](n)) for n in range(3) if name in heavy))
    room = asyncio.gather(*(change_rates(address, seat, PERIOD, CHANGES) for seat in seats))
    memory = []
    psutil.cpu_times_percent()
    while not (room.done() and neighbours.done()):
        await asyncio.sleep(1)
        memory.append(megabytes(server))
    middle, slow = np.percentile(room.result(), [50, 95])
    # A virtual machine's host can take the cores away, which slows the room and is not the app's doing.
    stolen = getattr(psutil.cpu_times_percent(), "steal", 0)
    print(
        f"{name}: median {middle * 1e3:.0f} ms, 95% within {slow * 1e3:.0f} ms = {slow / lone:.1f}×; "
        f"peak {max(memory):.0f} MB; the host took {stolen:.0f}% of the machine",
        *(f"; a neighbour was done after {seconds:.0f} s" for seconds in neighbours.result()),
        sep="",
        flush=True,
    )


async def main(address: str, server: psutil.Process, names: list[str]) -> None:
    lone = float(np.median(await change_rates(address, -1, 1.0, CHANGES)))
    print(f"Alone: {lone * 1e3:.0f} ms, {megabytes(server):.0f} MB", flush=True)
    for number, name in enumerate(names):
        if name == "leaving":
            await asyncio.sleep(AFTER_LEAVING)
            print(f"{AFTER_LEAVING} s after the last has left: {megabytes(server):.0f} MB", flush=True)
        else:
            await scene(name, address, server, lone, 1000 * number)


async def lone_arrival(address: str) -> float:
    waits = [await arrive(address, -seed, 0.3) for seed in range(1, 21)]
    return float(np.median(waits[5:]))


async def arrivals(name: str, address: str, lone: float) -> None:
    period = 1.7 * lone
    heavy = [asyncio.create_task(train_heavily(address, n)) for n in range(3) if "training" in name]
    visits = (arrive(address, n, n * period) for n in range(int(PERIOD * CHANGES / period)))
    middle, slow, slowest = np.percentile(await asyncio.gather(*visits), [50, 95, 100])
    for neighbour in heavy:
        neighbour.cancel()
    print(
        f"{name}: alone {lone * 1e3:.0f} ms, median {middle * 1e3:.0f} ms, 95% within {slow * 1e3:.0f} ms = "
        f"{slow / lone:.1f}×, all within {slowest:.1f} s",
        flush=True,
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
    wanted = sys.argv[1:] or ["blas", *ARRIVALS, *SCENES]
    if "blas" in wanted:
        blas_threads()
    for scene_name in (name for name in wanted if name in ARRIVALS):
        with serving() as (served, _):
            lone_wait = asyncio.run(lone_arrival(served))
        with serving() as (served, _):
            asyncio.run(arrivals(scene_name, served, lone_wait))
    if in_one_room := [name for name in wanted if name not in ("blas", *ARRIVALS)]:
        with serving(flags=FLAGS) as (served, process):
            asyncio.run(main(served, psutil.Process(process.pid), in_one_room))
