"""Parses environment variables. An error names the variable and what is wrong with it."""

import os
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.core.management.utils import get_random_secret_key
from environ import Env
from filelock import FileLock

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
    url = urlsplit(value.lower())
    if url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/"):
        raise ImproperlyConfigured(
            f"{name} must look like https://games.example.org, with no path, not {value!r}."
        )
    default_port = ":443" if url.scheme == "https" else ":80"
    return f"{url.scheme}://{url.netloc.removesuffix(default_port)}"


def stored_secret_key(folder: Path) -> str:
    """Reads the key in the data folder, and generates it on first use."""
    path = folder / "secret_key"
    with FileLock(folder / "secret_key.lock"):
        path.touch(mode=0o600)
        if not path.read_text().strip():
            path.write_text(get_random_secret_key())
        return path.read_text().strip()
