import re

import pytest
from django.templatetags.static import static

from gamesite.assets import files, joining
from gamesite.assets.pages import STYLES, join_modules, join_styles
from rooms.scripts import in_import_order
from rooms.views.languages import catalogue_url


def module(name):
    return f'<script type="module" src="{static(name)}"></script>'


def page_with(*tags):
    return f'<script defer src="{catalogue_url()}"></script>' + "<hr>".join(tags)


async def test_versioned_files_are_kept_and_never_mixed_with_another_release(site):
    page = await site.http.get("/join")
    assert page.headers["Content-Encoding"] == "gzip"
    assert "Content-Encoding" not in (await site.http.get("/join?chosen=by-a-stranger")).headers
    urls = re.findall(r'"(/static/[^"#]+)', page.text)
    script, picture = (next(url for url in urls if part in url) for part in (".js", ".svg"))
    for url in urls:
        headers = (await site.http.get(url)).headers
        assert "immutable" in headers["Cache-Control"]
        again = await site.http.get(url, headers={"If-None-Match": headers["ETag"]})
        assert again.status_code == 304
    plain = await site.http.get(script, headers={"Accept-Encoding": "identity"})
    assert plain.content == (packed := await site.http.get(script)).content
    assert packed.num_bytes_downloaded < plain.num_bytes_downloaded / 2

    version = script.split("/")[2]
    for url in (
        script.replace(version, "0" * 12),
        script[:-1],
        script.replace("site.js", "dom.js"),
    ):
        refused = await site.http.get(url)
        assert (refused.status_code, refused.headers["Cache-Control"]) == (503, "no-store")
    for url in (picture.replace(version, "0" * 12), "/static/rooms/dom.js"):
        served = await site.http.get(url)
        assert (served.status_code, served.headers["Cache-Control"]) == (200, "max-age=0, public")
    assert (await site.http.get("/text/en.js?v=old")).headers["Cache-Control"] == "no-store"
    assert (await site.http.get(picture, headers={"Range": "bytes=0-3"})).text == "<svg"
    assert (await site.http.get(f"/static/{version}/rooms/missing.js")).status_code == 404


def test_our_own_modules_can_be_joined():
    # The library has `export *`. Only the developers' page loads it module by module.
    others = ("admin/", "relay/gamesite.js", "relay/inspector.js")
    names = [n for n in files.contents() if n.endswith(".js") and not n.startswith(others)]
    assert all(joining.block(name)[0] for name in in_import_order(names, joining.source))


def test_a_later_script_takes_shared_modules_from_the_earlier_one():
    first, second = (("rooms/site.js",), ("rooms/http.js",))
    later = joining.joined(joining.Recipe((first, second), "en")).decode()
    assert re.findall(r';\$modules\["(.+)"\] =', later) == ["rooms/errors.js", "rooms/http.js"]
    assert joining.joined_url(joining.Recipe((first,), "en")) in later


@pytest.mark.parametrize(
    "other", ['<script src="/classic.js"></script>', "<script type=module>1</script>", "relay"]
)
def test_a_page_is_joined_whole_or_not_at_all(other):
    assert "?joined=" in join_modules(page_with(module("rooms/site.js")))
    other = module("relay/inspector.js") if other == "relay" else other
    page = page_with(module("rooms/site.js"), other)
    assert join_modules(page) == page


def test_a_stylesheet_with_relative_urls_keeps_its_address_and_its_place():
    names = ("tokens", "site", "lobby", "room")
    links = "".join(f'<link rel="stylesheet" href="{static(f"rooms/{n}.css")}">' for n in names)
    found = re.findall(r"(\w+)\.css(\??)", STYLES.sub(join_styles, links))
    assert found == [("site", "?"), ("lobby", ""), ("room", "")]


def test_a_script_brings_the_translations_of_its_own_modules_only():
    # Django's own catalogue has these words, whatever ours has.
    assert "Today" in joining.catalogue_view("de").get_catalog()

    assert "Today" not in joining.texts_of(["rooms/site.js"], "de")
    assert {"Copied", "Copy"} == set(joining.text_keys("rooms/site.js"))


def test_with_debug_files_have_no_version(settings):
    settings.DEBUG = True
    assert static("rooms/site.js") == "/static/rooms/site.js"
