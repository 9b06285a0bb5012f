from rooms.ratelimit import check_room_limit
from tests.support.library import API
from tests.support.moderation import impose
from tests.support.relay import join, room_id


async def test_a_full_or_locked_room_or_a_ban_is_answered_before_the_password_is_checked(
    site, node, boss
):
    await node("void (globalThis.me = site('ann'))")
    await node("void (globalThis.ann = await me.create({limit: 1, password: 'right'}))")
    wrong = "join(ann.code, {password: 'wrong'})"
    assert await node(f"refusal(site().{wrong})") == "room_full"
    assert await node("refusal(site().join(ann.code))") == "room_full"
    await node("ann.lock()")
    assert await node(f"refusal(site().{wrong})") == "room_locked"
    # A host's lock lets watchers in, so their password does count.
    watch = "site().join(ann.code, {password: 'wrong', watch: true})"
    assert await node(f"refusal({watch})") == "wrong_password"

    await node("void (globalThis.troll = site('bob'), globalThis.bob = await troll.create())")
    room = room_id(site, {"uid": await node("bob.id")})
    await impose(boss, "ban", room=room, seat=await node("bob.me.id"))
    await node.until(f"await refusal(troll.{wrong}) === 'banned'")
    assert await node("refusal(troll.create({password: 'x'}))") == "banned"


def test_no_password_is_hashed_past_the_room_limit(client, db, settings, monkeypatch):
    settings.ROOMS_PER_HOUR = 1
    hashed = []
    monkeypatch.setattr("rooms.lifecycle.make_password", hashed.append)
    check_room_limit("127.0.0.1")
    response = client.post(f"{API}/rooms", {"game": "G", "password": "x"}, "application/json")
    assert (response.json()["code"], hashed) == ("rate_limited", [])


async def test_neither_chat_nor_messages_push_a_line_out_of_a_report(site, pair):
    uid = await pair("ann.id")
    await pair("bob.chat('rude')")
    answers = await pair("Promise.all(range(120).map((n) => refusal(bob.chat(n))))")
    assert set(answers) == {"none", "chat_too_fast"}
    plain = await join(site, {"uid": uid})
    for number in range(120):
        await plain.send({"move": number})
    await pair.until("ann.all('message').length === 120")
    await pair("ann.report({player: ann.players[1], reason: 'abuse'})")
    sql = "select evidence from moderation_report where server_id = ?"
    assert "rude" in str(site.query(sql, room_id(site, {"uid": uid})))
