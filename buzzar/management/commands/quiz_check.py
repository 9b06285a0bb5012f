"""For `gamesite help`, and for a checkout that is not installed. See gamesite/cli.py."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from buzzar.sheets import check


class Command(BaseCommand):
    help = check.DESCRIPTION
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        check.add_arguments(parser)

    def handle(self, **options: Any) -> None:
        check.run(options["file"], options["json"])
