"""Describes the date, hardware and software versions of a measurement."""

import json
import platform
import re
import shutil
import subprocess
from datetime import date
from importlib.metadata import version

import psutil

from bench.harness.compared_servers import PEERS, can_pin


def output_of(*command: str) -> str:
    if not shutil.which(command[0]):
        return ""
    return subprocess.run(command, cwd=PEERS, capture_output=True, text=True).stdout.strip()


def describe_environment() -> str:
    model = re.search(r"^Model name:\s*(.+)", output_of("lscpu"), re.MULTILINE)
    packages = json.loads((PEERS / "package-lock.json").read_text())["packages"]
    versions = {
        "Python": platform.python_version(),
        **{name: version(name) for name in ("Django", "Channels", "Daphne")},
        "Node": output_of("node", "--version").removeprefix("v"),
        "Bun": packages["node_modules/bun"]["version"],
        "Colyseus": packages["node_modules/@colyseus/core"]["version"],
        "Socket.IO": packages["node_modules/socket.io"]["version"],
    }
    return (
        f"on {date.today()} at commit {output_of('git', 'rev-parse', '--short', 'HEAD')}. "
        f"{psutil.cpu_count()} cores of {model[1] if model else platform.processor()} "
        f"({platform.machine()}), {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()}; server and generator "
        f"{'each pinned to a core' if can_pin() else 'not pinned'}. "
        f"{', '.join(f'{name} {number}' for name, number in versions.items())}."
    )
