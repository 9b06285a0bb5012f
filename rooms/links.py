"""Addresses to hand to other people."""

import re
import socket

from django.conf import settings
from django.http import HttpRequest
from django.urls import is_valid_path, reverse

# People paste addresses with or without the scheme, and among other words.
ADDRESS = re.compile(r"(?:^|\s|//)(?P<host>[^\s/]+)(?P<path>/(?!/)[\w/-]*)(?P<rest>[?#]\S*)?")


def site_origin(request: HttpRequest) -> str:
    if settings.SITE_ORIGIN:
        return str(settings.SITE_ORIGIN)
    if settings.LAN_ADDRESS:
        return f"http://{settings.LAN_ADDRESS}:{request.get_port()}"
    return f"{request.scheme}://{request.get_host()}"


def site_url(request: HttpRequest) -> str:
    """The address that people type."""
    return site_origin(request) + str(settings.SITE_PATH)


def invite_url(request: HttpRequest, code: str) -> str:
    """The code rides in the fragment, which browsers never send, so no log sees it."""
    return f"{site_origin(request)}{reverse('join')}#{code}"


def pasted_page(request: HttpRequest, text: str) -> str | None:
    """Where on this site a pasted address leads. A room's id means nothing on another site."""
    own_hosts = (request.get_host().lower(), site_origin(request).partition("//")[2].lower())
    for address in ADDRESS.finditer(text):
        if address["host"].lower() in own_hosts:
            for path in (address["path"], f"{address['path']}/"):
                if is_valid_path(path):
                    return path + (address["rest"] or "")
    return None


def lan_address() -> str:
    """This machine's address on its network, or "" if it is on none."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            # Connecting a UDP socket only consults the routing table; nothing is sent.
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return ""
        return str(probe.getsockname()[0])
