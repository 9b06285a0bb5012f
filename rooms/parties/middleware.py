from csp.constants import SELF
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from rooms.models import Server


class BigScreenMiddleware(MiddlewareMixin):
    """Lets a party's big screen show a page of its game in a frame, whichever view serves that."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        route = request.resolver_match
        server_id = route and "screen" in request.GET and route.kwargs.get("server_id")
        if server_id and Server.objects.filter(pk=server_id, party__isnull=False).exists():
            response["X-Frame-Options"] = "SAMEORIGIN"
            replaced = getattr(response, "_csp_replace", {}) | {"frame-ancestors": [SELF]}
            response._csp_replace = replaced  # type: ignore[attr-defined]  # As `csp_replace` does.
        return response
