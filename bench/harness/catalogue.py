"""A game for the catalogue. It has no script, since the loads' clients play it themselves."""

import asyncio
import json
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.harness.servers import GAMESITE

SLUG = "bench-cards"
MANIFEST = {
    "slug": SLUG,
    "name": "Cards",
    "version": "1",
    "description": "Played by the benchmark.",
    "players": {"min": 1, "max": 8},
}
FILES = {"gamesite.json": json.dumps(MANIFEST), "index.html": "<!doctype html><title>Cards</title>"}
# What the room page sends for Start, and when the library in its frame connects.
START = ["start"]
ATTACH = ["attach", 1, "", MANIFEST["version"], False, {}]


async def publish_game(env: Mapping[str, str]) -> None:
    """`env` is the site's."""
    with TemporaryDirectory(prefix="gamesite-bench-") as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text)  # noqa: ASYNC240
        command = [str(GAMESITE), "add_game", folder]
        await asyncio.to_thread(subprocess.check_call, command, env=env, stdout=subprocess.DEVNULL)
