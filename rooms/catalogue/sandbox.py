"""What confines a game. Without `allow-same-origin` it has an origin of its own, with no cookies.

It may not open windows or dialogs, download files, or navigate the page around it.
"""

from urllib.parse import urlsplit

from csp.utils import build_policy
from django.http import HttpRequest
from django.urls import reverse

from rooms.catalogue.models import Release
from rooms.links import site_origin

# Without `allow-forms` a form has no submit event. `form-action` keeps it from being sent.
SANDBOX = "allow-scripts allow-forms allow-pointer-lock"
FEATURES = "autoplay *; fullscreen *; gamepad *"
HEADER = "Content-Security-Policy"


def own_sources(request: HttpRequest, *paths: str) -> list[str]:
    """These paths of this site, and no others."""
    # A proxy may have dropped the port from the Host header, and a game may name the public host.
    hosts = sorted({request.get_host(), urlsplit(site_origin(request)).netloc})
    if any(host.startswith("[") for host in hosts):
        return ["'self'"]  # A policy cannot name an IPv6 address. The sandbox still holds.
    return [f"{request.scheme}://{host}{path}" for host in hosts for path in paths]


def file_policy(request: HttpRequest, key: str) -> str:
    """For every file, so that a page or an SVG that is opened directly is confined too."""
    own = own_sources(
        request, reverse("game_file", args=[key, ""]), reverse("library", args=["js"])
    )
    inline = "'unsafe-inline' 'unsafe-eval' blob: data:"
    return (
        f"sandbox {SANDBOX}; default-src {' '.join(own)} {inline}; form-action 'none'; "
        f"frame-ancestors {' '.join(own_sources(request, ''))}"
    )


def page_policy(request: HttpRequest, release: Release) -> str:
    """For the room page. It also keeps the game from sending its own frame elsewhere."""
    if release.address:
        address = urlsplit(release.address)
        allowed = [f"{address.scheme}://{address.netloc}"]
    else:
        allowed = own_sources(request, release.file_url(""))
    return str(build_policy(update={"frame-src": allowed}))
