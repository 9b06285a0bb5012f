"""A moderator at the admin's forms."""

from urllib.parse import urlencode

ADMIN = "/admin/moderation"


async def impose(moderator, kind, reason="Be nice", hours=24, new_name="Quiet Yak", **subject):
    """`subject` is a `room` and a `seat`, a `player`, or a `report`. Returns the sanction's id."""
    path = f"{ADMIN}/sanction/impose/{kind}?{urlencode(subject)}"
    response = await moderator.post(path, reason=reason, hours=hours, new_name=new_name)
    assert response.status_code == 302, response.text
    return moderator.site.query("select max(id) from moderation_sanction")[0][0]


async def act(moderator, changelist, action, *ids, **fields):
    response = await moderator.post(changelist, action=action, _selected_action=list(ids), **fields)
    assert response.status_code == 302, response.text


async def undo(moderator, sanction):
    await act(moderator, f"{ADMIN}/sanction/", "undo_sanctions", sanction)


async def announce(moderator, text, room=""):
    until = {"expires_at_0": "2999-01-01", "expires_at_1": "00:00"}
    response = await moderator.post(f"{ADMIN}/announcement/add/", text=text, server=room, **until)
    assert response.status_code == 302, response.text


async def block_words(moderator, words):
    assert (await moderator.post(f"{ADMIN}/blockedword/add/", words=words)).status_code == 302


async def status_is(person, path, status):
    """For `until`: another worker hears of a change a moment later."""
    return all([(await person.get(path)).status_code == status for _ in range(2)])
