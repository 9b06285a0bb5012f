"""Parses environment variables. An error names the variable and what is wrong with it."""

import os
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import idna
from django.core.exceptions import ImproperlyConfigured
from environ import Env

DEFAULT_PORTS = {"http": 80, "https": 443}

env = Env()


def env_str(name: str, default: str = "") -> str:
    # Not `env.str`, which treats a value that starts with $ as the name of another variable.
    return os.environ.get(name, "").strip() or default


def env_int(name: str, default: int) -> int:
    value = env_str(name, str(default))
    if not value.isdecimal() or int(value) == 0:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {value!r}.")
    return int(value)


def env_networks(name: str, default: str = "") -> list[IPv4Network | IPv6Network]:
    entries = env_str(name, default).replace(",", " ").split()
    try:
        return [ip_network(entry, strict=False) for entry in entries]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name}: {error}.") from None


def env_origin(name: str) -> str:
    """The address as a browser writes it in an Origin header, or "" if it is not set."""
    value = env_str(name)
    if not value:
        return ""
    try:
        url = urlsplit(value)
        host, port = url.hostname or "", url.port
        if not host.isascii():
            host = idna.encode(host, uts46=True).decode()
    except ValueError as error:
        raise ImproperlyConfigured(f"{name}: {error}.") from None
    has_more = url.path.strip("/") or url.query or url.fragment or url.username
    if url.scheme not in DEFAULT_PORTS or not host or has_more:
        raise ImproperlyConfigured(
            f"{name} must look like https://games.example.org, with no path, not {value!r}."
        )
    origin = f"{url.scheme}://[{host}]" if ":" in host else f"{url.scheme}://{host}"
    return origin if port in (None, DEFAULT_PORTS[url.scheme]) else f"{origin}:{port}"


def env_service_url(name: str) -> str:
    """An error does not quote the value, which may hold a password."""
    value = env_str(name)
    try:
        urlsplit(value).port  # noqa: B018 - parses it
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} has no valid host and port. In a password, write # as %23, / as %2F "
            "and ? as %3F."
        ) from None
    return value


def env_time_zone(name: str) -> str:
    value = env_str(name, "UTC")
    try:
        if value != "UTC":  # It needs no time zone database.
            ZoneInfo(value)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ImproperlyConfigured(
            f"{name} must be a time zone such as Europe/Berlin, not {value!r}."
        ) from None
    return value


def env_apps(name: str) -> list[str]:
    apps = env_str(name).replace(",", " ").split()
    for package in (app.partition(".")[0] for app in apps):
        if not package or not find_spec(package):
            raise ImproperlyConfigured(
                f"{name}: there is no package {package!r}. Install it, or set PYTHONPATH."
            )
    return apps
