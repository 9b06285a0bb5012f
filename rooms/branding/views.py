from functools import lru_cache
from importlib import import_module

from django.apps import apps
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.module_loading import module_has_submodule
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rooms.branding.current import current_branding
from rooms.branding.markup import render_markup
from rooms.branding.models import LegalPage
from rooms.stored_data import BrowserData, Cookie, Entry, StoredData

cached_markup = lru_cache(len(LegalPage.Slug))(render_markup)


@require_safe
def branding_file(request: HttpRequest, version: str, name: str) -> HttpResponse:
    branding = current_branding()
    if name not in branding.files:
        raise Http404
    # The page may have come from a worker that heard of a change before this one.
    caching = "max-age=31536000, immutable" if version == branding.version else "no-store"
    content_type = "text/css" if name.endswith(".css") else "image/png"
    return HttpResponse(branding.files[name], content_type, headers={"Cache-Control": caching})


@never_cache
@require_safe
def legal_page(request: HttpRequest, slug: str) -> HttpResponse:
    page = next((each for each in current_branding().pages if each.slug == slug), None)
    if page is None:
        raise Http404
    entries = privacy_entries() if page.shows_stored_data else []
    context = {
        "page": page,
        "html": cached_markup(page.text),
        "stored": [each for each in entries if isinstance(each, StoredData)],
        "cookies": [each for each in entries if isinstance(each, Cookie)],
        "in_browser": [each for each in entries if isinstance(each, BrowserData)],
    }
    return render(request, "branding/legal_page.html", context)


def privacy_entries() -> list[Entry]:
    """From the `privacy` module of each app that has one."""
    configs = [app for app in apps.get_app_configs() if module_has_submodule(app.module, "privacy")]
    modules = [import_module(f"{app.name}.privacy") for app in configs]
    return [entry for module in modules if hasattr(module, "entries") for entry in module.entries()]
