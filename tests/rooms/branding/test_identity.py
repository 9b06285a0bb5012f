import re
from io import BytesIO

import pytest
from django.contrib.staticfiles import finders
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.templatetags.static import static
from django.test.utils import CaptureQueriesContext
from PIL import Image

from rooms.branding.logos import clean_logo
from rooms.branding.models import Identity
from rooms.lifecycle import built_in_game
from rooms.offers import offered_games
from tests.support.accounts import Browser
from tests.support.pack_editing import picture
from tests.support.people import Person
from tests.support.waiting import until

IDENTITY = "identity/1/change/"
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def preview(page):
    return dict(re.findall(r'property="og:(\w+)" content="([^"]*)"', page.text))


def png(image):
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


def test_the_identity_reaches_every_kind_of_page_without_a_query(save, admin_client):
    logo = SimpleUploadedFile("logo.png", picture() + b"trailing secret")
    fields = {"name": " Oak  <School> ", "tagline": "Play fair", "accent": " 0A5 "}
    assert save(IDENTITY, new_logo=logo, **fields).status_code == 302
    assert Identity.objects.get().accent == "#00aa55"

    visitor = Browser()
    form = {"name": "Quiz", "visibility": "public", "limit": 8}
    quiz = visitor.post("/new/buzzar", form)["Location"].removesuffix("host")
    party = visitor.post("/new/party", {"name": "Ann"})["Location"]
    with CaptureQueriesContext(connection) as queries:
        with_tagline = [visitor.get(p) for p in ("/", f"{quiz}projector", f"{party}party/screen")]
        others = [
            visitor.get("/nowhere"),
            visitor.get("/admin/login/"),
            admin_client.get("/admin/"),
        ]
        for page in with_tagline + others:
            assert "Oak &lt;School&gt;" in page.text.partition("<body")[2]
            assert "Gamesite" not in page.text
            files = set(re.findall(r'"(/branding/[^"]+)"', page.text))
            assert {url.rpartition("/")[2] for url in files} == {
                "logo.png",
                "icon.png",
                "accent.css",
            }
        for url in files:
            assert "immutable" in (file := visitor.get(url))["Cache-Control"]
            assert b"secret" not in file.content
    assert all("Play fair" in page.text.partition("<body")[2] for page in with_tagline)
    assert [query for query in queries if "branding_" in query["sql"]] == []

    save(IDENTITY, remove_logo="on")
    lobby = visitor.get("/")
    assert "/branding/" not in re.sub(r"/static/\w+/branding/", "", lobby.text)
    assert preview(lobby)["site_name"] == "Gamesite"
    assert preview(lobby)["image"].endswith(static(icon := "branding/icon.png"))
    assert finders.find(icon)


def test_a_bad_logo_or_colour_is_explained_and_changes_nothing(save):
    logo = SimpleUploadedFile("logo.png", SVG)
    page = save(IDENTITY, name="Typed", accent="red;}*{display:none", new_logo=logo)
    for text in ("Export an SVG file as PNG", "hexadecimal", 'value="Typed"'):
        assert text in page.text
    assert Identity.objects.get().name == ""


def test_a_logo_of_any_shape_is_scaled_and_a_hostile_one_is_refused():
    assert clean_logo(png(Image.new("1", (6000, 6000)))) == "too_many_pixels"
    assert clean_logo(picture()[:60]) == "damaged"
    for size in ((1, 1), (3000, 1), (1, 3000)):
        logo, icon = map(Image.open, map(BytesIO, clean_logo(png(Image.new("RGBA", size)))))
        assert logo.width <= 576
        assert logo.height <= 192
        assert icon.size == (384, 384)


@pytest.mark.parametrize(("ink", "behind"), [("white", (18, 22, 43)), ("navy", (255, 255, 255))])
def test_a_transparent_logo_gets_a_background_on_which_it_shows(ink, behind):
    drawn = Image.new("RGBA", (100, 100))
    drawn.paste(ink, (20, 20, 80, 80))
    assert Image.open(BytesIO(clean_logo(png(drawn)).logo)).getpixel((0, 0)) == behind


def test_games_can_be_reordered_and_hidden_while_their_rooms_play_on(save, admin_client):
    def change(slug, **fields):
        assert save(f"gamecard/{built_in_game(slug).pk}/change/", **fields).status_code == 302

    change("nightwatch", shown="on", position=2)
    change("simplecity", shown="on", position=0)
    change("snake")
    slugs = [game.slug for game in offered_games()]
    assert slugs == ["simplecity", "nightwatch", "buzzar", "sketch"]
    assert re.findall(r'data-game="(\w+)"', Browser().get("/").text) == slugs
    listed = admin_client.get("/admin/branding/gamecard/").context["cl"].result_list
    assert [game.kind for game in listed] == [*slugs[:2], "snake", *slugs[2:]]
    assert Browser().post("/play/snake").status_code == 302


@pytest.mark.django_db
def test_a_preview_names_a_listed_room_and_nothing_of_an_unlisted_one():
    owner = Browser()

    def create(**fields):
        return owner.post("/new/relay", {"name": "Den", "description": "Ours"} | fields)["Location"]

    shown = preview(Browser().get(create(visibility="public")))
    assert (shown["title"], shown["description"]) == ("Den", "Ours")
    unlisted = create(visibility="unlisted")
    invitation = preview(Browser().get("/join"))
    assert invitation["title"] == "Come and play at Gamesite"
    for visitor, path in ((owner, unlisted), (Browser(), unlisted), (Browser(), "/rooms/999/")):
        assert preview(visitor.get(path)) == invitation


async def test_a_change_reaches_every_worker(shared_cluster):
    boss = await Person(shared_cluster).sign_in_as_admin()

    async def all_say(name):
        pages = [await worker.http.get("/join") for worker in shared_cluster.workers]
        return all(preview(page)["site_name"] == name for page in pages)

    for name in ("Oak School", ""):
        await boss.post(f"/admin/branding/{IDENTITY}", name=name)
        await until(lambda name=name: all_say(name or "Gamesite"))
    shared_cluster.finish_test()


async def test_an_operators_templates_and_styles_come_first(start_site, tmp_path):
    (tmp_path / "static").mkdir()
    (tmp_path / "static/school.css").write_text("body {}")
    (tmp_path / "base.html").write_text(
        '{% extends "base.html" %}{% load static %}{% block site_head %}'
        '<link rel="stylesheet" href="{% static \'school.css\' %}">{% endblock %}'
    )
    site = await start_site(templates=tmp_path)
    lobby = (await site.http.get("/")).text
    assert re.search(r"/static/\w+/school\.css", lobby)
    assert "Start a game" in lobby
    assert (await site.http.get("/static/school.css")).text == "body {}"
