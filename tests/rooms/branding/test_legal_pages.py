"""When a test of the privacy page fails, add a line to that app's `privacy` module."""

import ast
import re
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings

from rooms.branding.markup import render_markup
from rooms.branding.views import privacy_entries
from rooms.catalogue.models import Release
from rooms.lifecycle import built_in_game
from rooms.moderation.models import Sanction
from rooms.moderation.policy import policy
from rooms.stored_data import Cookie, StoredData
from rooms.views.languages import TIME_ZONE_COOKIE
from tests.support.accounts import Browser

ROOT = Path(__file__).parents[3]
FOLDERS = {app.name.split(".")[0] for app in apps.get_app_configs()}
SOURCES = [path for name in FOLDERS for path in (ROOT / name).rglob("*") if path.is_file()]

WITHOUT_PERSONAL_DATA = {
    *("auth.Group", "auth.Permission", "contenttypes.ContentType"),
    *("branding.GameCard", "branding.Identity", "branding.LegalPage"),
    *("catalogue.Release", "catalogue.ReleaseFile"),
    *("moderation.Announcement", "moderation.BlockedWord", "moderation.SiteSettings"),
    *("nightwatch.UploadedLevel", "rooms.Game", "rooms.Lease", "rooms.ReservedCode"),
}
# They write to storage that outlasts the tab.
DESCRIBED_SCRIPTS = {
    "gamesite.js",
    "host-client.js",
    "identity.js",
    "saver.js",
    "sound.js",
    "time-zone.js",
}


@pytest.mark.django_db
def test_the_privacy_page_accounts_for_every_table():
    stored = [entry for entry in privacy_entries() if isinstance(entry, StoredData)]
    described = {model._meta.label for entry in stored for model in entry.models}
    assert {model._meta.label for model in apps.get_models()} - described == WITHOUT_PERSONAL_DATA


def cookies_set_in(path):
    for call in ast.walk(ast.parse(path.read_text())):
        name = ast.unparse(call.func).rpartition(".")[2] if isinstance(call, ast.Call) else ""
        if name in ("set_cookie", "set_signed_cookie", "set_persistent_cookie"):
            argument = ast.unparse(call.args[name == "set_persistent_cookie"])
            if (path.name, argument) != ("players.py", "name"):
                module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
                yield eval(argument, vars(module))


@pytest.mark.django_db
def test_the_privacy_page_names_every_cookie():
    setters = [path for path in SOURCES if path.suffix == ".py" and "_cookie(" in path.read_text()]
    used = {name for path in setters for name in cookies_set_in(path)}
    used |= {settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME, "messages"}
    used |= {settings.LANGUAGE_COOKIE_NAME, TIME_ZONE_COOKIE}
    assert {entry.name for entry in privacy_entries() if isinstance(entry, Cookie)} == used


def test_the_privacy_page_knows_every_script_that_stores_for_long():
    writes = re.compile(
        r"(browserS|#s)torage\.setItem|\(browserStorage[,)]|document\.cookie ?=|indexedDB"
    )
    scripts = [path for path in SOURCES if path.suffix == ".js"]
    assert {path.name for path in scripts if writes.search(path.read_text())} == DESCRIBED_SCRIPTS


@pytest.mark.django_db
def test_the_privacy_page_follows_the_settings(client, settings):
    settings.EVIDENCE_DAYS, settings.CODE_REST_DAYS, settings.KEEP_GUEST_DAYS = 1, 12, 45
    sizes = {"min_players": 1, "max_players": 2, "size": 0}
    switches = {"has_chat": False, "open_to_watchers": False}
    game = built_in_game("relay")
    Release.objects.create(game=game, address="https://games.example/a", **sizes | switches)
    page = client.get("/privacy").text
    assert "from these servers: games.example." in page
    for text in ("and at most: 1 day.", "after it ends: 12 days.", "without playing: 45 days."):
        assert text in page
    assert "<bdi>Nightwatch</bdi></dt><dd>1 hour</dd>" in page


def test_an_empty_page_is_not_linked_and_the_privacy_page_is_never_empty(save):
    def links():
        return re.findall(r'href="/(privacy|terms|imprint)"', visitor.get("/").text)

    visitor = Browser()
    assert (links(), visitor.get("/terms").status_code) == (["privacy"], 404)
    save("legalpage/imprint/change/", text="# Oak School\r\n1 Acorn Road\r\nLeeds")
    save("legalpage/terms/change/", text=" \r\n")
    assert links() == ["privacy", "imprint"]
    assert "<h2>Oak School</h2>\n<p>1 Acorn Road<br" in visitor.get("/imprint").text

    for text, ticked, is_listed in (
        ("Ask us.", "on", True),
        ("Ask us.", "", False),
        ("", "", True),
    ):
        save("legalpage/privacy/change/", text=text, lists_stored_data=ticked)
        page = visitor.get("/privacy").text
        assert text in page
        assert ("What the server stores" in page) == is_listed


def test_a_banned_player_can_read_the_privacy_page(save):
    banned = Browser().named("Rude")
    Sanction.objects.create(kind="ban", player=banned.player)
    policy.reload()
    assert (banned.get("/").status_code, banned.get("/privacy").status_code) == (403, 200)


@pytest.mark.parametrize(
    "hostile",
    [
        "<script>alert(1)</script>",
        "[a](javascript:alert(1))",
        "<JavaScript:alert(1)>",
        "[a](data:text/html,x)",
        "![a](x onerror=alert(1))",
    ],
)
def test_a_pages_text_can_run_nothing(hostile):
    assert re.findall(r"<(\w+)", render_markup(hostile)) == ["p"]


def test_a_pages_text_can_have_links_and_lists():
    html = render_markup("- **Write** to <a@example.org>\n- [Us](https://example.org)")
    assert re.findall(r'href="(.*?)"', html) == ["mailto:a@example.org", "https://example.org"]
    assert "<li><strong>Write</strong>" in html
