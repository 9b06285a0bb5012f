"""Joins the stylesheets and the modules that a page names, and compresses the page.

It works on the finished HTML, so a template needs only `{% static %}`.
"""

import logging
import re
from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.templatetags.static import static

from gamesite.assets.files import VERSION_PATTERN, contents
from gamesite.assets.joining import Group, Recipe, joined_url
from rooms.scripts import NotJoinableError

logger = logging.getLogger(__name__)

FILE = rf"{re.escape(settings.STATIC_URL)}(?:{VERSION_PATTERN}/)?([\w./-]+)"
STYLE = re.compile(rf'<link rel="stylesheet" href="{FILE}">\s*')
STYLES = re.compile(f"{STYLE.pattern}(?:{STYLE.pattern})+")
MODULE = re.compile(rf'<script type="module" src="{FILE}"></script>\s*')
MODULES = re.compile(f"{MODULE.pattern}(?:{MODULE.pattern})*")
CATALOGUE = re.compile(r'<script defer src="[^"?]*/text/([\w-]+)\.js\?v=\w+"></script>')
# Any other script that is loaded might import a second copy of a joined module.
LOADED_SCRIPT = re.compile(r"<script\b[^>]*\b(?:src|module)\b", re.IGNORECASE)
# These depend on the stylesheet's own address, or on being first in it.
NEEDS_OWN_FILE = re.compile(rb"url\(|image-set\(|@import|@charset|@namespace|^\xef\xbb\xbf", re.I)


class PageMiddleware(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_html = response.get("Content-Type", "").startswith("text/html")
        # Uploaded games are served as they are, and by range.
        if not (is_html and isinstance(response, HttpResponse)) or "Accept-Ranges" in response:
            return response
        if not settings.DEBUG:
            page = response.content.decode("latin-1")
            response.content = join_modules(STYLES.sub(join_styles, page)).encode("latin-1")
            response["Content-Length"] = len(response.content)
        # Against BREACH. Another site can choose a query, and a page repeats it beside its secrets.
        if request.META.get("QUERY_STRING"):
            return response
        return super().process_response(request, response)


def join_styles(links: re.Match[str]) -> str:
    return style_tags(tuple(STYLE.findall(links[0])))


@cache
def style_tags(names: Group) -> str:
    groups: list[list[str]] = [[]]
    for name in names:
        if name in contents() and not NEEDS_OWN_FILE.search(contents()[name]):
            groups[-1].append(name)
        else:
            groups += [[name], []]
    urls = (
        joined_url(Recipe((tuple(group),))) if len(group) > 1 else static(group[0])
        for group in groups
        if group
    )
    return "".join(f'<link rel="stylesheet" href="{url}">\n' for url in urls)


def join_modules(page: str) -> str:
    """Adjacent tags become one. Either all of a page's modules are joined, or none."""
    groups = tuple(tuple(MODULE.findall(tags[0])) for tags in MODULES.finditer(page))
    catalogue = CATALOGUE.search(page)
    if not catalogue or len(LOADED_SCRIPT.findall(page)) != sum(map(len, groups)) + 1:
        return page
    if not (urls := script_urls(groups, catalogue[1])):
        return page
    tags = (f'<script type="module" src="{url}"></script>\n' for url in urls)
    return MODULES.sub(lambda _: next(tags), page.replace(catalogue[0], ""))


@cache
def script_urls(groups: tuple[Group, ...], language: str) -> list[str]:
    try:
        return [joined_url(Recipe(groups[: end + 1], language)) for end in range(len(groups))]
    except NotJoinableError as error:
        logger.info("A page's scripts are not joined, so it loads more slowly: %s", error)
        return []
