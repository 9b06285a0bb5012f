"""The `gamesite` command, which is also `manage.py`."""

import errno
import os
import sys
from importlib.metadata import entry_points

from rooms.runtime.garbage import collect_rarely

# Commands that need no settings, data folder or database. pyproject.toml lists them.
STANDALONE = "gamesite.standalone"
# The operator's to fix, so a traceback would not help.
FILE_ERRORS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC, errno.EDQUOT)


def main() -> None:
    collect_rarely()
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if standalone := next(iter(entry_points(group=STANDALONE, name=name)), None):
        standalone.load()(sys.argv[2:])
    else:
        run_django_command()


def run_django_command() -> None:
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError, OperationalError

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gamesite.settings")
    use_uvloop()
    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"gamesite: {error}")
    except OSError as error:
        if error.errno not in FILE_ERRORS or "--traceback" in sys.argv:
            raise
        sys.exit(f"gamesite: Cannot use {error.filename or 'a file'}: {error.strerror}.")
    except DatabaseError as error:
        # SQLite raises the base class for a damaged file. Other subclasses are bugs.
        if type(error) not in (DatabaseError, OperationalError) or "--traceback" in sys.argv:
            raise
        sys.exit(f"gamesite: Cannot use the database: {' '.join(str(error).split())}")


def use_uvloop() -> None:
    """Daphne installs a reactor on asyncio's own loop when it is imported, unless there is one."""
    if sys.platform != "win32":
        import uvloop
        from twisted.internet import asyncioreactor

        asyncioreactor.install(uvloop.new_event_loop())  # type: ignore[no-untyped-call]
