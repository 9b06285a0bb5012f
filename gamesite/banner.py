"""What `gamesite serve` prints once it is listening."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import segno
from django.conf import settings

from gamesite.first_admin import LINK_MINUTES, setup_link


def print_banner(host: str, port: int, *, needs_admin: bool) -> None:
    host = settings.LAN_ADDRESS or host.replace("0.0.0.0", "127.0.0.1")
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    site = settings.SITE_ORIGIN or address
    print(f"Gamesite is running at {address}{settings.SITE_PATH}")
    if settings.LAN_ADDRESS:
        print("Phones on this network can scan this:")
        # The compact form needs block characters. The other is made of colours and spaces.
        code = segno.make_qr(site + settings.SITE_PATH)
        code.terminal(sys.stdout, border=2, compact=printable("▀▄█") == "▀▄█")
    if needs_admin and sys.stdout.isatty():
        print(f"Create the administrator within {LINK_MINUTES} minutes:")
        print(f"  {setup_link(site)}")
    elif needs_admin:
        same = " with the same DATABASE_URL and SECRET_KEY" if "DATABASE_URL" in os.environ else ""
        command = printable(own_command())
        print(f"There is no administrator yet. Run{same}: {command} createsuperuser")
    sys.stdout.flush()


def printable(text: str) -> str:
    return text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding)


def own_command() -> str:
    """What runs this installation on this data folder, from another terminal."""
    on_path, program = shutil.which("gamesite"), Path(sys.argv[0]).absolute()
    if on_path and os.environ.get("SYSTEMD_EXEC_PID") == str(os.getpid()):
        return "gamesite"  # deploy/gamesite, which has the service's user and settings.
    if on_path and Path(on_path).resolve() == program.resolve():
        words = ["gamesite"]
    elif program.name == "__main__.py":
        words = [sys.executable, "-m", "gamesite"]
    elif program.suffix == ".py":
        words = [sys.executable, str(program)]
    else:
        words = [str(program)]
    if sys.platform == "win32":
        return subprocess.list2cmdline(words)
    has_folder = "GAMESITE_DATA" in os.environ
    prefix = f"GAMESITE_DATA={shlex.quote(str(settings.DATA_DIR))} " if has_folder else ""
    return prefix + shlex.join(words)
