"""Decides when to collect all garbage, which stops every room for 50 ms a thousand sockets.

Python does it whenever enough objects have outlived two young collections, even if they have
gone since. In play that is several times a minute, and finds nothing.
"""

import asyncio
import gc
import sys
from collections.abc import Sized

CHECK_SECONDS = 2
GROWTH = 1.5
SPARE_BLOCKS = 20_000
BLOCKS_A_SOCKET = 400
NEVER = 2**31 - 1
USUAL_THRESHOLD = gc.get_threshold()[0]
STARTING_THRESHOLD = 100_000


class Heap:
    """The memory that a collection looks at, in Python's blocks, since the last full one."""

    def __init__(self, blocks: int, sockets: int) -> None:
        self._lowest = blocks, sockets
        self._max_sockets = sockets

    def needs_collecting(self, blocks: int, sockets: int) -> bool:
        """Once it has grown by more than newcomers explain, or few people are left to notice."""
        self._lowest = low_blocks, low_sockets = min(self._lowest, (blocks, sockets))
        self._max_sockets = max(self._max_sockets, sockets)
        newcomers = max(0, sockets - low_sockets)
        allowed = low_blocks * GROWTH + SPARE_BLOCKS + newcomers * BLOCKS_A_SOCKET
        return blocks > allowed or sockets < self._max_sockets / 4


def collect_rarely() -> None:
    """Imports make little garbage, and looking for it is slow."""
    gc.set_threshold(STARTING_THRESHOLD)


def collect_as_usual() -> None:
    """With the imports set aside, the garbage of migrations is collected before it piles up."""
    gc.freeze()
    gc.set_threshold(USUAL_THRESHOLD)


def collect_only_young() -> None:
    young, middle, old = gc.get_threshold()
    if old:
        gc.set_threshold(young, middle, NEVER)
    else:
        # Python 3.14's incremental collector has no third threshold. Each young collection also
        # takes a share of the old objects, and the second threshold is that share's divisor.
        gc.set_threshold(young, NEVER)


async def run_collector(sockets: Sized) -> None:
    # What is left of start-up and its migrations lives forever, so no collection need look at it.
    gc.collect()
    gc.freeze()
    if not (frozen := sys.getallocatedblocks()):
        return  # With PYTHONMALLOC=malloc, nothing counts them.
    collect_only_young()
    heap = Heap(0, len(sockets))
    while True:
        await asyncio.sleep(CHECK_SECONDS)
        if heap.needs_collecting(max(0, sys.getallocatedblocks() - frozen), len(sockets)):
            gc.collect()
            heap = Heap(max(0, sys.getallocatedblocks() - frozen), len(sockets))
