"""For `gamesite help`, and for a checkout that is not installed. See gamesite/cli.py."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from simplecity import stdio


class Command(BaseCommand):
    help = stdio.__doc__ or ""
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        stdio.add_arguments(parser)

    def handle(self, **options: Any) -> None:
        stdio.play(options["size"], options["seed"], options["zones"])
