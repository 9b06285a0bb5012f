"""The Vite project of docs/library-tutorial.md, made as that page says."""

import re

from tests.support.guide import CHECKOUT, block_with, run_block
from tests.support.waiting import missing, program

PAGE = "library-tutorial.md"
FILE = re.compile(r"^`([\w/]+\.\w+)`[^\n]*\n\n```\w+\n(.*?)```", re.M | re.S)
TOOLS = CHECKOUT / "node_modules/.bin"


def write_project(folder):
    files = FILE.findall((CHECKOUT / "docs" / PAGE).read_text())
    assert len(files) == 5
    for name, text in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


async def run_in_project(folder, site, block, replacements=None):
    """With the checkout's pinned Vite and TypeScript. npm can reach only the site."""
    program("npm")
    if not (TOOLS / "vite").exists():
        missing("Vite (npm ci)")
    npm = {"registry": site.url, "audit": "false", "fund": "false", "update_notifier": "false"}
    env = {f"npm_config_{name}": value for name, value in npm.items()}
    block = f'PATH="{TOOLS}:$PATH"\n{block}'
    return await run_block(block, folder.parent, replacements or {}, folder, env)


async def install_from_site(folder, site):
    changes = {"npm install --save-dev vite typescript": "", "http://127.0.0.1:8080": site.url}
    await run_in_project(folder, site, block_with("gamesite.npm", PAGE), changes)
