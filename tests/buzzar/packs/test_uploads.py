"""Uploads to a real server, where the body limits and the child process apply."""

from django.conf import settings

from tests.support.pack_editing import EditedPack, wav


async def test_only_upload_routes_take_a_large_body(alice):
    pack, clip = await EditedPack.create(alice), wav(3_000_000)
    assert (await alice.get(f"/packs/media/{await pack.add_media(clip)}")).content == clip
    assert (await pack.upload(b"<svg/>")).json()["code"] == "bad_media"
    assert (await pack.upload(bytes(settings.UPLOAD_BYTES + 100_000))).json()["code"] == "too_big"
    assert (await alice.ask(f"{pack.url}save", changes=" " * 2_000_000 + "[]")).status_code == 400
