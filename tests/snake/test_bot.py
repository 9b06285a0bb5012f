import asyncio
import os
import re
import sys
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/snake-bot.md"


async def test_the_bot_in_the_docs_plays_and_eats(site, alice):
    room = await alice.create("snake", walls=True, computers=True, round_seconds=60)
    watcher = await alice.enter(room, (await alice.ask(f"{room.url}seat", watch=1)).json()["token"])
    [code] = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    url = f"ws://127.0.0.1:{site.port}{room.socket_path}"
    env = os.environ | {"no_proxy": "*"}
    bot = await asyncio.create_subprocess_exec(sys.executable, "-c", code, url, env=env)

    def has_eaten(message):
        kind, ranking = message["payload"]["type"], message["payload"]["payload"]
        return kind == "ranking" and any(e["best"] >= 5 and "computer" not in e for e in ranking)

    try:
        await watcher.find(has_eaten, type="player")
        assert bot.returncode is None
    finally:
        bot.kill()
        await bot.wait()
