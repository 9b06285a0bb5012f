import gc
from argparse import ArgumentParser
from functools import partial
from typing import Any

import segno
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection

from gamesite.first_admin import LINK_MINUTES, has_admin, setup_link
from gamesite.launcher import Launcher
from gamesite.process import claim_data
from rooms.links import lan_address


class Command(BaseCommand):
    help = "Migrates the database, then serves the site with Daphne."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8080, help="default: 8080")
        parser.add_argument(
            "--lan", action="store_true", help="let phones on this network in, and print a QR code"
        )

    def handle(self, *, host: str | None, port: int, lan: bool, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise CommandError("--port must be between 0 and 65535.")
        host = host or ("0.0.0.0" if lan else "127.0.0.1")
        if lan:
            settings.LAN_ADDRESS = lan_address() if host == "0.0.0.0" else host
            if not settings.LAN_ADDRESS:
                raise CommandError("This machine is on no network. Join the Wi-Fi and try again.")
        claim_data()
        call_command("migrate", verbosity=0, interactive=False)
        announce = partial(self.announce, host, needs_admin=not has_admin())
        connection.close()
        launcher = Launcher(host, port, announce)
        # What is loaded by now lives forever; the collector need not pause play to look at it.
        gc.freeze()
        if not launcher.run():
            raise CommandError(f"Cannot listen on {host} port {port}. Try another --port.")

    def announce(self, host: str, port: int, *, needs_admin: bool) -> None:
        host = settings.LAN_ADDRESS or host.replace("0.0.0.0", "127.0.0.1")
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        site = settings.SITE_URL or address
        self.stdout.write(f"Gamesite is running at {address}")
        if settings.LAN_ADDRESS:
            self.stdout.write("Phones on this network can scan this:")
            segno.make_qr(site).terminal(compact=True, border=2)
        if needs_admin and self.stdout.isatty():
            self.stdout.write(f"Create the administrator within {LINK_MINUTES} minutes:")
            self.stdout.write(f"  {setup_link(site)}")
        elif needs_admin:
            self.stdout.write("There is no administrator yet. Run: gamesite createsuperuser")
        self.stdout.flush()
