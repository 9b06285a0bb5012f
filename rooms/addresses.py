"""Who a request or socket comes from."""

from collections.abc import Mapping
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any

from django.conf import settings
from django.http import HttpRequest


def header(scope: Mapping[str, Any], name: str) -> str:
    wanted = name.encode()
    values = (value for key, value in scope["headers"] if key == wanted)
    return b",".join(values).decode("latin-1").strip()


def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_proxy(text: str) -> bool:
    address = parse_address(text)
    return address is not None and any(address in network for network in settings.PROXIES)


def client_address(peer: str, forwarded_for: str) -> str:
    """The rightmost hop that is no listed proxy. Whatever stands left of it may be forged."""
    client = parse_address(peer)
    for hop in reversed(forwarded_for.split(",")):
        earlier = parse_address(hop)
        if earlier is None or not is_proxy(str(client)):
            break
        client = earlier
    return str(client or peer)


def request_address(request: HttpRequest) -> str:
    return str(request.META["REMOTE_ADDR"])


def address_group(text: str) -> str:
    """What limits count as one address: an IPv6 customer has a whole /64."""
    address = parse_address(text)
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return text


def is_unlimited(text: str) -> bool:
    address = parse_address(text)
    return address is not None and any(address in network for network in settings.UNLIMITED_IPS)


def is_own_origin(origin: str, host: str, *, secure: bool) -> bool:
    """Whether a page at `origin` is one of ours, so that the visitor's cookies count."""
    return origin != "" and origin in (
        settings.SITE_ORIGIN,
        f"{'https' if secure or settings.SESSION_COOKIE_SECURE else 'http'}://{host}",
    )
