"""Which Host headers the site answers to. Any other name may be an attacker's, by DNS rebinding."""

import socket
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port

from rooms.addresses import header, parse_address


def is_allowed_host(scope: dict[str, Any]) -> bool:
    # Prometheus uses a private address or name. A rebound name has neither token nor cookie.
    if scope["type"] == "http" and scope["path"] == f"{settings.SITE_PATH}/metrics":
        return True
    name = split_domain_port(header(scope, "host"))[0].strip("[]")
    address = parse_address(name)
    if name == "localhost" or (address and address.is_loopback):
        return True
    if settings.SITE_ORIGIN:
        return name == urlsplit(settings.SITE_ORIGIN).hostname
    machine = socket.gethostname().lower()
    return address is not None or name in (machine, f"{machine}.local")
