"""The `gamesite` command, which is also `manage.py`."""

import os
import sys
from importlib.metadata import entry_points

# Commands that need no settings, data folder or database. pyproject.toml lists them.
STANDALONE = "gamesite.standalone"


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if standalone := next(iter(entry_points(group=STANDALONE, name=name)), None):
        standalone.load()(sys.argv[2:])
    else:
        run_django_command()


def run_django_command() -> None:
    import asyncio

    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gamesite.settings")
    if sys.platform != "win32":
        import uvloop

        # Daphne makes its event loop while Django loads the apps, so this cannot wait.
        asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"gamesite: {error}")
