"""The commands and files of the docs, as they are written there."""

import asyncio
import os
import re
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def block_with(text, page="deploying.md", language="sh"):
    blocks = re.findall(rf"```{language}\n(.*?)```", (CHECKOUT / "docs" / page).read_text(), re.S)
    [block] = [each for each in blocks if text in each]
    return block


def fake_program(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


async def run_block(block, home, replacements, cwd=CHECKOUT, env=None):
    """Changes only paths and ports. Programs in `home` come before the machine's."""
    for written, ours in replacements.items():
        assert written in block
        block = block.replace(written, str(ours))
    env = (env or {}) | {"HOME": str(home), "PATH": f"{home}:{os.environ['PATH']}"}
    options = {"cwd": cwd, "env": env, "capture_output": True, "text": True, "timeout": 30}
    result = await asyncio.to_thread(subprocess.run, ["bash", "-e", "-c", block], **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
