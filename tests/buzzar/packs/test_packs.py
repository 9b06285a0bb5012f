"""Packs and their media: who can reach them, how long they stay, and how much may be stored."""

import re
from datetime import timedelta

import msgspec
import pytest
from django.contrib.auth.models import Group, User
from django.utils import timezone

from buzzar.packs import catalogue
from buzzar.packs.media import uploads
from buzzar.packs.models import Media, MediaFile, Pack, RoomPack
from buzzar.packs.store import (
    add_questions,
    copy_to_room,
    create_pack,
    read_room_pack,
    write_content,
)
from buzzar.rules.pack import PackContent, PackRound, Question
from rooms.exceptions import RefusalError
from rooms.lifecycle import end_rooms, sweep
from rooms.models import Server
from tests.support.accounts import PASSWORD, Browser
from tests.support.pack_editing import picture, wav

pytestmark = pytest.mark.django_db

ADDRESS = "203.0.113.1"


@pytest.fixture(autouse=True)
def cleaned(monkeypatch):
    """The files that reached the costly step, which runs in this process here."""
    files = []
    monkeypatch.setattr(
        uploads, "run_limited", lambda clean, data, *args: files.append(data) or clean(data, *args)
    )
    return files


def content_with(**fields):
    question = Question(type="text", text="Who?", answers=["Vivaldi"], **fields)
    return PackContent(
        "Baroque", rounds=[PackRound(name="Music", questions=[question, Question()])]
    )


def owner_of_a_pack(name="Ada"):
    browser = Browser().named(name)
    browser.clip = uploads.store_media(browser.player, "Vivaldi.wav", wav(), ADDRESS)
    browser.pack = create_pack(browser.player, content_with(audio=browser.clip.pk), ADDRESS)
    browser.url = browser.pack.get_absolute_url()
    return browser


@pytest.fixture
def ada():
    return owner_of_a_pack()


def share_link(owner):
    return re.search(r"/packs/shared/[\w-]+", owner.post(f"{owner.url}share", follow=True).text)[0]


def host(owner):
    owner.post("/new/relay", {"name": "Den", "visibility": "public"})
    copy_to_room(server := Server.objects.get(), owner.pack.content)
    return server


def age_media():
    Media.objects.update(touched_at=timezone.now() - timedelta(hours=2))


def test_the_list_leads_to_hosting_and_counts_what_is_unfinished(ada):
    assert 'href="/packs/"' in ada.get("/me").text
    page = ada.get("/packs/").text
    assert f"/new/buzzar?pack={ada.pack.uid}" in page
    assert "1 unfinished" in page


def test_nobody_else_reaches_a_pack_or_its_media(ada):
    for other in (Browser(), Browser().named("Bo")):
        assert "Baroque" not in other.get("/packs/").text
        for path in (ada.url, f"{ada.url}share", f"{ada.url}delete", ada.clip.get_absolute_url()):
            assert other.get(path).status_code == 404
        for action in ("save", "duplicate", "delete", "share"):
            assert other.post(ada.url + action, {"changes": "[]"}).status_code == 404
    taken = create_pack(other.player, content_with(audio=ada.clip.pk), ADDRESS)
    assert (next(taken.content.questions()).audio, taken.media.count()) == ("", 0)


def test_a_share_link_gives_a_copy_that_outlives_the_link_and_the_original(ada):
    link, bo = share_link(ada), Browser()
    assert share_link(ada) == link
    assert "Vivaldi" not in bo.get(link).text
    bo.post(link)
    ada.post(f"{ada.url}share", {"end": ""})
    assert (bo.get(link).status_code, bo.post(link).status_code) == (404, 404)
    ada.post("/me/delete")
    copy = Pack.objects.get()
    assert (copy.owner, copy.content, copy.share_key) == (bo.player, ada.pack.content, None)
    assert bo.get(ada.clip.get_absolute_url()).content == wav()


def test_the_owner_of_a_copy_can_undo_removing_its_clip(ada):
    (bo := Browser()).post(share_link(ada))
    copy = Pack.objects.get(owner=bo.player)
    write_content(copy, content_with(), ADDRESS)
    assert not copy.media.exists()
    write_content(copy, ada.pack.content, ADDRESS)
    assert copy.content == ada.pack.content


def test_media_goes_with_the_last_pack_that_has_it(ada):
    copy_url = ada.post(f"{ada.url}duplicate")["Location"]
    ada.post(f"{ada.url}delete")
    assert (Pack.objects.get().title, Media.objects.count()) == ("Baroque (copy)", 1)
    ada.post(f"{copy_url}delete")
    assert Pack.objects.count() == Media.objects.count() == MediaFile.objects.count() == 0


def test_a_room_keeps_its_finished_questions_and_their_media_until_it_ends(ada):
    server = host(ada)
    ada.post(f"{ada.url}delete")
    uploads.store_media(ada.player, "unused.png", picture(), ADDRESS)
    sweep()
    assert Media.objects.count() == 2
    age_media()
    sweep()
    assert [q.audio for q in read_room_pack(server.pk).questions()] == [Media.objects.get().pk]
    end_rooms(Server.objects.all())
    sweep()
    assert RoomPack.objects.count() == MediaFile.objects.count() == 0


def test_added_questions_join_the_round_of_their_name(ada):
    twin = next(ada.pack.content.questions())
    add_questions(
        ada.pack, [PackRound(name=name, questions=[twin]) for name in ("Art", "Music")], ADDRESS
    )
    content = ada.pack.content
    assert [(each.name, len(each.questions)) for each in content.rounds] == [
        ("Music", 3),
        ("Art", 1),
    ]
    assert len({question.id for question in content.questions()}) == 4
    with pytest.raises(RefusalError, match="up to 1000 questions"):
        add_questions(ada.pack, [PackRound(questions=[twin] * 997)], ADDRESS)


def test_a_starter_is_marked_as_model_written_and_can_be_copied(tmp_path, monkeypatch, request):
    (tmp_path / "baroque.json").write_bytes(msgspec.json.encode(content_with()))
    monkeypatch.setattr(catalogue, "STARTERS_DIR", tmp_path)
    catalogue.starters.cache_clear()
    request.addfinalizer(catalogue.starters.cache_clear)
    guest = Browser()
    for path in ("/packs/", "/packs/starters/baroque"):
        assert "Written by an AI model" in guest.get(path).text
    guest.post("/packs/starters/baroque")
    keys = [choice.key for choice in catalogue.playable_packs(guest.player)]
    assert keys == [str(Pack.objects.get().uid), "baroque"]
    assert catalogue.find_content(guest.player, "baroque") == content_with()


@pytest.mark.parametrize(
    ("asked", "status", "part", "content_range"),
    [
        ("bytes=0-1", 206, slice(0, 2), "bytes 0-1/844"),
        ("bytes=800-", 206, slice(800, None), "bytes 800-843/844"),
        ("bytes=-4", 206, slice(-4, None), "bytes 840-843/844"),
        ("bytes=40-9999", 206, slice(40, None), "bytes 40-843/844"),
        ("bytes=844-", 416, slice(0), "bytes */844"),
        ("bytes=0-1,5-6", 200, slice(None), None),
    ],
)
def test_a_clip_is_served_in_ranges_without_its_name(ada, asked, status, part, content_range):
    reply = ada.get(ada.clip.get_absolute_url(), headers={"Range": asked})
    assert (reply.status_code, reply.get("Content-Range")) == (status, content_range)
    assert reply.content == wav()[part]
    assert "private" in reply["Cache-Control"]
    assert (reply["X-Content-Type-Options"], "Vivaldi" in str(reply.headers)) == ("nosniff", False)


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MEDIA_FILE_BYTES", "A picture or clip may have"),
        ("PLAYER_MEDIA_BYTES", "You may store"),
        ("SITE_MEDIA_BYTES", "This site’s"),
        ("STORED_BYTES_PER_DAY", "from your network"),
    ],
)
def test_media_over_a_limit_is_refused_before_it_is_read(settings, cleaned, limit, message):
    setattr(settings, limit, 1500)
    player = owner_of_a_pack().player
    with pytest.raises(RefusalError, match=message):
        uploads.store_media(player, "more.wav", wav(2000 if "FILE" in limit else 900), ADDRESS)
    assert (cleaned, Media.objects.count()) == ([wav()], 1)


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("PACKS_PER_PLAYER", 1, "which is the maximum"),
        ("PACKS_PER_HOUR", 1, "Too many packs"),
        ("PLAYER_PACK_BYTES", 300, "Your packs may hold"),
        ("SITE_PACK_BYTES", 300, "Tell its operator"),
        ("STORED_BYTES_PER_DAY", 1200, "Too much was uploaded"),
    ],
)
def test_a_pack_over_a_limit_is_refused(settings, limit, value, message):
    setattr(settings, limit, value)
    ada = owner_of_a_pack()
    assert message in ada.post(f"{ada.url}duplicate").text
    assert Pack.objects.count() == 1


def test_a_stored_picture_is_not_encoded_again(ada, cleaned):
    first = uploads.store_media(ada.player, "flag.png", picture(), ADDRESS)
    stored = MediaFile.objects.values_list("data", "small").get(pk=first.pk)
    assert uploads.store_media(ada.player, "flag.webp", stored[0], ADDRESS) == first
    other = uploads.store_media(Browser().named("Bo").player, "flag.webp", stored[0], ADDRESS)
    assert (other != first, (other.file.data, other.file.small)) == (True, stored)
    assert stored[0] not in cleaned


def test_a_guests_packs_go_to_the_account_and_into_the_download(ada):
    owner_of_a_pack("Ada at home").sign_up("ada")
    ada.sign_in("ada")
    assert ada.get(ada.url).status_code == ada.get(ada.clip.get_absolute_url()).status_code == 200
    link = share_link(ada)
    download = ada.get("/me/data")
    packs = download.json()["quiz_packs"]
    assert [pack["content"]["title"] for pack in packs] == ["Baroque"] * 2
    assert packs[0]["media"][0]["name"] == "Vivaldi.wav"
    assert link.split("/")[-1] not in download.text
    assert Browser().get("/me/data").json()["quiz_packs"] == []


def test_deleting_ones_data_deletes_packs_media_and_the_copies_in_ones_rooms(ada):
    host(ada), uploads.store_media(ada.player, "unused.png", picture(), ADDRESS)
    assert "Your quiz packs are deleted" in ada.get("/me/delete").text
    ada.post("/me/delete")
    assert Pack.objects.count() == RoomPack.objects.count() == MediaFile.objects.count() == 0


def test_deleting_a_player_in_the_admin_deletes_packs_and_media(ada, admin_client):
    admin_client.post(f"/admin/rooms/player/{ada.player.pk}/delete/", {"post": "yes"})
    assert Pack.objects.count() == MediaFile.objects.count() == 0


def test_a_moderator_sees_and_removes_media_and_packs(ada):
    user = User.objects.create_user("mod", password=PASSWORD, is_staff=True)
    (moderator := Browser()).force_login(user)
    assert moderator.get(ada.clip.get_absolute_url()).status_code == 404
    user.groups.add(Group.objects.get(name="Moderators"))
    assert moderator.get(ada.clip.get_absolute_url()).content == wav()
    key = share_link(ada).split("/")[-1]
    assert "Baroque" in moderator.get(f"/admin/packs/pack/?q={key}").text
    assert "Vivaldi" in moderator.get(f"/admin/packs/pack/{ada.pack.pk}/change/").text
    assert "Baroque" in moderator.get(f"/admin/packs/media/{ada.clip.pk}/change/").text
    host(ada)
    chosen = {"action": "delete_selected", "post": "yes"}
    moderator.post("/admin/packs/media/?q=vivaldi", chosen | {"_selected_action": ada.clip.pk})
    assert (next(Pack.objects.get().content.questions()).audio, MediaFile.objects.count()) == (
        "",
        0,
    )
    moderator.post(f"/admin/packs/pack/{ada.pack.pk}/delete/", {"post": "yes"})
    assert not Pack.objects.exists()
