"""Writes the files of the client packages that follow from the source. `--check` only compares."""

import os
import subprocess
import sys
from pathlib import Path

import django

CLIENTS = Path(__file__).parent
NOTE = "// Generated from rooms/relay/static/relay/ by `make clients`. Do not edit.\n"


def generated_files() -> dict[str, str]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from rooms.relay.library_api.package import module

    command = ["node", str(CLIENTS / "declarations.js")]
    declarations = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    licence = (CLIENTS.parent / "LICENSE").read_text("utf-8")
    return {
        "js/gamesite.js": NOTE + module(),
        "js/gamesite.d.ts": NOTE + declarations.stdout,
        "js/LICENSE": licence,
        "python/LICENSE": licence,
    }


def main() -> None:
    for name, text in generated_files().items():
        path = CLIENTS / name
        if "--check" not in sys.argv:
            path.write_text(text, "utf-8", newline="\n")
        elif not path.exists() or path.read_text("utf-8") != text:
            sys.exit(f"clients/{name} is out of date. Run: make clients")


if __name__ == "__main__":
    main()
