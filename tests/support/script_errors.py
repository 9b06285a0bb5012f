"""For a real server's GAMESITE_APPS: each page records its errors, and keeps them across loads.

WebKit's driver does not tell what a page logs, and cannot run a script before the page's own.
"""

from pathlib import Path

from django.apps import AppConfig
from django.conf import settings
from django.http import HttpResponse

SETTINGS = {"apps": f"{__name__}.ScriptErrors", "PYTHONPATH": Path(__file__).parents[2]}

SCRIPT = """{
  const saved = () => JSON.parse(sessionStorage.getItem("errors") ?? "[]");
  const note = (text) => sessionStorage.setItem("errors", JSON.stringify([...saved(), text]));
  const describe = (error) => error.message ?? `Not loaded: ${error.target.outerHTML}`;
  addEventListener("error", (event) => note(describe(event)), true);
  addEventListener("unhandledrejection", (event) => note(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => note(`Blocked: ${event.blockedURI}`));
  console.error = (...parts) => note(parts.join(" "));
  window.takeErrors = () => [saved(), sessionStorage.removeItem("errors")][0];
}"""


class ScriptErrors(AppConfig):
    name = "tests.support"

    def ready(self):
        # Outermost, since a page with a classic script would not have its modules joined.
        settings.MIDDLEWARE.insert(0, f"{__name__}.add_script")


def add_script(get_response):
    def middleware(request):
        if request.path == "/script-errors.js":
            return HttpResponse(SCRIPT, "text/javascript")
        request.META.pop("HTTP_ACCEPT_ENCODING", None)
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            script = b'<script src="/script-errors.js"></script>'
            response.content = response.content.replace(b"<head>", b"<head>" + script, 1)
            response["Content-Length"] = len(response.content)
        return response

    return middleware
