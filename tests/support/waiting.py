import asyncio
import inspect
import os
import shutil

import pytest

PATIENCE = 20


async def until(condition, patience=PATIENCE):
    """The first true value of `condition`, which may be async."""
    async with asyncio.timeout(patience):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.03)


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(names[0])
