"""Times the lobby, the leaderboards and the admin's lists on a full database."""

import asyncio
import secrets
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime, timedelta
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlencode

import httpx

from bench.harness.servers import GAMESITE, gamesite_environment, run_server
from bench.harness.services import free_port
from bench.harness.stats import Stats

SEED_SCRIPT = "import django; django.setup(); from bench.harness.seed_database import main; main()"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scores", type=int, default=1_000_000)
    parser.add_argument("--players", type=int, default=100_000)
    parser.add_argument("--rooms", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=9, help="requests for each page")


def pages(game_id: int) -> dict[str, str]:
    last_week = urlencode({"created_at__gte": datetime.now(UTC) - timedelta(days=7)})
    return {
        "lobby": "/",
        "lobby, last page": "/?page=999999",
        "lobby, search": "/?game=snake&q=room+7",
        "leaderboard, today": "/leaderboards/snake?period=today",
        "leaderboard, this week": "/leaderboards/snake?period=week",
        "leaderboard, all time": "/leaderboards/snake?period=all",
        "profile": "/me",
        "admin games": "/admin/rooms/game/",
        "admin rooms": "/admin/rooms/server/",
        "admin rooms, search": "/admin/rooms/server/?q=otter",
        "admin players": "/admin/rooms/player/",
        "admin players, search": "/admin/rooms/player/?q=otter",
        "admin accounts": "/admin/auth/user/",
        "admin scores": "/admin/rooms/score/",
        "admin scores, by points": "/admin/rooms/score/?o=-2",
        "admin scores, one game": f"/admin/rooms/score/?game={game_id}",
        "admin scores, last week": f"/admin/rooms/score/?{last_week}",
        "admin scores, voided": "/admin/rooms/score/?status=voided",
        "admin scores, search": "/admin/rooms/score/?q=jolly+otter",
    }


async def run(options: Namespace) -> Stats:
    with TemporaryDirectory(prefix="gamesite-bench-") as data:
        env, port, password = gamesite_environment(data), free_port(), secrets.token_hex()
        sizes = map(str, (options.scores, options.players, options.rooms))
        game_id = await asyncio.to_thread(
            subprocess.check_output,
            [sys.executable, "-c", SEED_SCRIPT, password, *sizes],
            env=env | {"DJANGO_SETTINGS_MODULE": "gamesite.settings"},
        )
        async with run_server([GAMESITE, "serve", "--port", str(port)], port, env) as server:
            await sign_in(server.http, password)
            return {
                f"{name}, ms": 1000 * await time_page(server.http, path, options.repeats)
                for name, path in pages(int(game_id)).items()
            }


async def sign_in(http: httpx.AsyncClient, password: str) -> None:
    await http.get("/sign-in")
    form = {"username": "bench", "password": password}
    reply = await http.post(
        "/sign-in", data=form, headers={"X-CSRFToken": http.cookies["csrftoken"]}
    )
    if not reply.is_redirect:
        raise RuntimeError("Signing in failed.")


async def time_page(http: httpx.AsyncClient, path: str, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = perf_counter()
        (await http.get(path)).raise_for_status()
        times.append(perf_counter() - started)
    return median(times)
