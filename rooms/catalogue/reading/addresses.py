"""A game on another web server. Only its gamesite.json and its picture are fetched."""

import re
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import quote, urljoin, urlsplit

from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext_lazy as _

from rooms.catalogue.reading.errors import BadGameError
from rooms.catalogue.reading.manifest import (
    MANIFEST,
    MAX_MANIFEST_BYTES,
    MAX_PICTURE_BYTES,
    read_manifest,
)
from rooms.catalogue.reading.package import Package, too_large

MAX_ADDRESS_LENGTH = 500
TIMEOUT_SECONDS = 10
# The host goes into a Content-Security-Policy, which has no form for an IPv6 address.
HOST = re.compile(r"[a-z0-9.-]+(:[0-9]{1,5})?")


def read_address(typed: str) -> Package:
    """For a child process, whose time is limited. Raises BadGameError."""
    address = page_address(typed)
    data, allows_any_origin = fetch(urljoin(address, MANIFEST), MAX_MANIFEST_BYTES)
    manifest, files = read_manifest(data), {}
    # A clean path, so it cannot lead out of the folder that staff named.
    if path := manifest.picture:
        files[path] = fetch(urljoin(address, quote(path)), MAX_PICTURE_BYTES)[0]
    return Package(manifest, files, address, allows_any_origin)


def page_address(typed: str) -> str:
    """From the address of a game's folder, its page or its gamesite.json."""
    message = _("That is not the http or https address of a game.")
    try:
        parts = urlsplit(typed.strip())
        host = parts.netloc.lower().encode("idna").decode()
        is_valid = parts.scheme in ("http", "https") and HOST.fullmatch(host) and parts.port != 0
        path = parts.path.removesuffix(MANIFEST)
        if not path.endswith(("/", ".html", ".htm", ".php")):
            path += "/"
        address = iri_to_uri(parts._replace(netloc=host, path=path, fragment="").geturl())
    except ValueError:
        raise BadGameError(message) from None
    if not is_valid or len(address) > MAX_ADDRESS_LENGTH:
        raise BadGameError(message)
    return address


def fetch(address: str, max_bytes: int) -> tuple[bytes, bool]:
    """The body, and whether any origin may read it. It follows no redirect."""
    parts = urlsplit(address)
    connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    connection = connect(parts.netloc, timeout=TIMEOUT_SECONDS)
    try:
        connection.request("GET", parts.path, headers={"Origin": "null", "User-Agent": "Gamesite"})
        response = connection.getresponse()
        body = response.read(max_bytes + 1)
    except (OSError, HTTPException) as error:
        message = _("%(address)s could not be fetched: %(reason)s")
        raise BadGameError(message, {"address": address, "reason": str(error)[:200]}) from None
    finally:
        connection.close()
    if target := response.getheader("Location"):
        message = _("%(address)s redirects to %(target)s. Give the game’s final address.")
        raise BadGameError(message, {"address": address, "target": target[:MAX_ADDRESS_LENGTH]})
    if response.status != HTTPStatus.OK:
        message = _("%(address)s answered with status %(status)d.")
        raise BadGameError(message, {"address": address, "status": response.status})
    if len(body) > max_bytes:
        raise too_large(address, max_bytes)
    return body, response.getheader("Access-Control-Allow-Origin") in ("*", "null")
