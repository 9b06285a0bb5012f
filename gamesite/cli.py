"""The `gamesite` command, which is also `manage.py`."""

import asyncio
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gamesite.settings")
    if sys.platform != "win32":
        import uvloop

        # Daphne makes its event loop while Django loads the apps, so this cannot wait.
        asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"gamesite: {error}")
