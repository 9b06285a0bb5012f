import asyncio
import os
import socket
import sys
from argparse import SUPPRESS, ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection

from gamesite.backups.before_migration import copy_if_migrating
from gamesite.banner import print_banner
from gamesite.first_admin import has_admin
from gamesite.listeners import listen
from gamesite.locks import acquire_worker_lock, database_lock
from gamesite.server import WorkerServer
from gamesite.supervisor import supervise
from rooms.links import lan_address
from rooms.runtime.garbage import collect_as_usual


class Command(BaseCommand):
    help = "Migrates the database, then serves the site with Daphne."
    requires_system_checks = []  # `migrate` runs them.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", help="the address to listen on (default: GAMESITE_HOST, or 127.0.0.1)"
        )
        parser.add_argument("--port", type=int, default=8080, help="default: 8080")
        parser.add_argument(
            "--lan", action="store_true", help="let phones on this network in, and print a QR code"
        )
        parser.add_argument(
            "--workers", type=int, default=1, help="processes on the one port; needs REDIS_URL"
        )
        parser.add_argument("--fd", type=int, help=SUPPRESS)  # How the supervisor starts a worker.

    def handle(
        self, *, host: str | None, port: int, lan: bool, workers: int, fd: int | None, **_: Any
    ) -> None:
        collect_as_usual()
        if fd is not None:
            WorkerServer(socket.socket(fileno=fd), on_started=None).run()
            return
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        if workers > 1 and sys.platform != "linux":
            raise CommandError(
                "--workers needs Linux: other systems do not spread one port's connections over "
                "processes. Run one `gamesite serve` per port, behind a proxy."
            )
        if workers > 1 and not settings.REDIS_URL:
            raise CommandError("Workers share rooms through Redis. Set REDIS_URL, or use one.")
        host = host or settings.HOST or ("0.0.0.0" if lan else "127.0.0.1")
        if lan:
            address = settings.LAN_ADDRESS or (lan_address() if host == "0.0.0.0" else host)
            settings.LAN_ADDRESS = os.environ["GAMESITE_LAN_ADDRESS"] = address  # For the workers.
            if not settings.LAN_ADDRESS:
                raise CommandError("This machine is on no network. Join the Wi-Fi and try again.")
        needs_admin = self.prepare_database()
        try:
            listeners = listen(host, port, workers)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host} port {port}: {error}") from None
        announce = partial(
            print_banner, host, listeners[0].getsockname()[1], needs_admin=needs_admin
        )
        if workers == 1:
            WorkerServer(listeners[0], announce).run()
        else:
            asyncio.run(supervise(listeners, announce))

    def prepare_database(self) -> bool:
        """Returns whether the site still needs an administrator."""
        try:
            acquire_worker_lock()
            with database_lock("migrate", wait=True):
                if copy := copy_if_migrating():
                    self.stdout.write(f"Migrating the database. A copy from before is in {copy}")
                call_command("migrate", verbosity=0, interactive=False, skip_checks=False)
            return not has_admin()
        finally:
            connection.close()
            if close_pool := getattr(connection, "close_pool", None):
                close_pool()  # A supervisor would keep unused connections open forever.
