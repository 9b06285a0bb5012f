"""The linter holds scripts and styles to the oldest supported browsers."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.waiting import missing, program

ROOT = Path(__file__).parents[2]
# Each line, and whether it passes. The samples take the place of files that exist.
SAMPLES = {
    "rooms/static/rooms/math.js": {
        'document.createElement("canvas").getContext("2d")?.fillRect(0, 0, 1, 1);': True,
        "new Path2D().roundRect(0, 0, 1, 1);": False,
        "AbortSignal.timeout(1);": False,
        "new OffscreenCanvas(1, 1);": False,
        "[1].toSorted();": False,
        "/(?<=a)b/.test('');": False,
        "navigator.wakeLock?.request();": True,
        "localStorage.clear();": False,
        "window.sessionStorage.clear();": False,
    },
    "rooms/static/rooms/room.css": {
        "a:has(b) { height: 1dvh; }": True,
        "a { width: 1cqw; }": False,
        "a { color: color-mix(in srgb, red, blue); }": False,
        "a { & b { color: red; } }": False,
        "@media (width > 1px) { a { color: red; } }": False,
        "@supports (width: 1cqw) { a { width: 1cqw; } }": True,
    },
}
LINT = """
import { ESLint } from "eslint";
const [eslint, lines] = [new ESLint(), {}];
for (const [filePath, sample] of Object.entries(JSON.parse(process.argv[1]))) {
  const [{ messages }] = await eslint.lintText(Object.keys(sample).join("\\n"), { filePath });
  lines[filePath] = messages.map(({ line }) => line);
}
console.log(JSON.stringify(lines));
"""


@pytest.mark.slow
def test_what_the_oldest_browsers_lack_is_an_error():
    if not (ROOT / "node_modules/eslint").exists():
        missing("ESLint (npm ci)")
    command = [program("node"), "--input-type=module", "--eval", LINT, json.dumps(SAMPLES)]
    # Or, in CI, the parser would read the files on disk.
    environment = os.environ | {"TSESTREE_SINGLE_RUN": "false"}
    refused = json.loads(subprocess.check_output(command, cwd=ROOT, env=environment))
    for path, sample in SAMPLES.items():
        assert {line: at not in refused[path] for at, line in enumerate(sample, 1)} == sample
