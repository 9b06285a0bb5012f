"""For a real server's GAMESITE_APPS: it counts as overloaded once the test says so."""

import os
from pathlib import Path

from django.apps import AppConfig
from django.conf import settings

SETTINGS = {"apps": f"{__name__}.Overloadable", "PYTHONPATH": Path(__file__).parents[2]}


class Overloadable(AppConfig):
    name = "tests.support"

    def ready(self):
        from rooms.cluster.load import LoadMonitor

        flag = settings.DATA_DIR / f"overloaded-{os.getpid()}"
        LoadMonitor.is_overloaded = property(lambda self: flag.exists())


def overload(site):
    (site.data / f"overloaded-{site.process.pid}").touch()
