"""Parses environment variables. An error names the variable and what is wrong with it."""

import os
import re
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import idna
from django.core.exceptions import ImproperlyConfigured
from environ import Env

DEFAULT_PORTS = {"http": 80, "https": 443}
# Nothing that needs escaping in a URL, a route or a regular expression.
SITE_PATH = re.compile(r"(/[A-Za-z0-9_-]+)*")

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


def env_site_url(name: str) -> tuple[str, str]:
    """Its origin as a browser writes it, and its path without a final slash. Either may be ""."""
    value = env_str(name)
    if not value:
        return "", ""
    try:
        url = urlsplit(value)
        host, port = url.hostname or "", url.port
        if not host.isascii():
            host = idna.encode(host, uts46=True).decode()
    except ValueError as error:
        raise ImproperlyConfigured(f"{name}: {error}.") from None
    path, has_more = url.path.rstrip("/"), url.query or url.fragment or url.username
    if url.scheme not in DEFAULT_PORTS or not host or has_more:
        raise ImproperlyConfigured(
            f"{name} must look like https://games.example.org or https://example.org/games, "
            f"not {value!r}."
        )
    if not SITE_PATH.fullmatch(path):
        raise ImproperlyConfigured(
            f"{name}: a path may have only the letters A to Z, digits, - and _, not {path!r}."
        )
    origin = f"{url.scheme}://[{host}]" if ":" in host else f"{url.scheme}://{host}"
    return origin if port in (None, DEFAULT_PORTS[url.scheme]) else f"{origin}:{port}", path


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


def env_folders(name: str) -> list[Path]:
    """The one folder that it names, or none."""
    if not (value := env_str(name)):
        return []
    folder = Path(value).expanduser().resolve()
    if not folder.is_dir():
        raise ImproperlyConfigured(f"{name} must be a folder, and {folder} is not.")
    return [folder]
