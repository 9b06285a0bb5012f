"""One room in three languages."""

import asyncio
from datetime import datetime
from gettext import translation
from zoneinfo import ZoneInfo

from babel.dates import format_datetime
from django.conf import settings
from playwright.async_api import expect

from tests.support.moderation import impose
from tests.support.pack_editing import EditedPack
from tests.support.pages import assert_usable, press
from tests.support.projector import quiz_with_pack

QUESTION = {"type": "text", "text": "富士山?", "answers": ["Fuji"], "points": 1500}
# A locale, a zone, how they write 1500, and their pattern for a date and time.
READERS = {
    "Anke": ("de-DE", "Europe/Berlin", "1.500", "dd.MM.y, HH:mm"),
    "ゆき": ("ja-JP", "Asia/Tokyo", "1,500", "y/MM/dd H:mm"),
    "Eve": ("en-GB", "Europe/London", "1,500", "HH:mm"),
}


def texts(language, domain):
    """From the catalogue. Only English has none."""
    folder = settings.LOCALE_PATHS[-1]
    return translation(domain, folder, [language], fallback=language == "en")


async def test_a_german_a_japanese_and_an_english_phone_play_a_question(site, visit, alice, boss):
    quiz = await quiz_with_pack(await EditedPack.create(alice), [QUESTION])
    host, _taken = await quiz.host(), await quiz.player("Taken")
    phones = {}
    for name, (locale, zone, *_) in READERS.items():
        phone = await visit(f"/join#{quiz.code}", phone=True, locale=locale, timezone_id=zone)
        phone.server, phone.script = texts(locale[:2], "django"), texts(locale[:2], "djangojs")
        phones[name] = phone
        await phone.get_by_label(phone.server.gettext("Your name")).fill("Taken")
        await press(phone, phone.server.gettext("Join the quiz"))
        refusal = phone.server.gettext("Somebody here has that name already. Choose another.")
        await expect(phone.locator("#join-error")).to_have_text(refusal)
        await phone.fill("#alias", name)
        await press(phone, phone.server.gettext("Join the quiz"))
        await expect(phone.locator("#you-name")).to_have_text(name)
    anke, yuki, _eve = phones.values()

    await host.do("advance")
    # The Enter that ends a composition sends nothing.
    await yuki.locator("#answer").focus()
    keyboard = await yuki.context.new_cdp_session(yuki)
    composition = {"text": "ふじ", "selectionStart": 2, "selectionEnd": 2}
    await keyboard.send("Input.imeSetComposition", composition)
    await yuki.evaluate("answer.form.addEventListener('submit', () => window.isSent = true)")
    await yuki.keyboard.press("Enter")
    assert not await yuki.evaluate("window.isSent")
    for phone in phones.values():
        await phone.fill("#answer", "Fuji")
        await press(phone, phone.script.gettext("Send answer"))
        received = phone.script.gettext("Answer received")
        await expect(phone.locator("#status")).to_contain_text(received)
    for _step in ("close", "reveal"):
        await host.do("advance")
    for name, phone in phones.items():
        await expect(phone.locator("#status")).to_contain_text(phone.script.gettext("Right!"))
        await expect(phone.locator("#you-points")).to_have_text(READERS[name][2])
        points = phone.script.ngettext("point", "points", 1500)
        await expect(phone.locator("#you-points-label")).to_have_text(points)
    await asyncio.gather(assert_usable(anke), assert_usable(yuki))

    # Another language keeps the seat.
    for language, menu in (("English", anke.server.gettext("Menu")), ("Deutsch", "Menu")):
        await press(anke, menu)
        async with anke.expect_navigation():
            await press(anke, language)
        await expect(anke.locator("#you-name")).to_have_text("Anke")
        await expect(anke.locator("#you-points")).to_have_text(
            "1,500" if language == "English" else "1.500"
        )

    # The room sends each the same notice.
    for name, phone in phones.items():
        sql = "select id from rooms_seat where server_id = ? and name = ?"
        [(seat,)] = site.query(sql, quiz.id, name)
        mute = await impose(boss, "mute", room=quiz.id, seat=seat)
        [(until,)] = site.query("select expires_at from moderation_sanction where id = ?", mute)
        _locale, zone, _points, pattern = READERS[name]
        local = format_datetime(datetime.fromisoformat(until), pattern, ZoneInfo(zone), "en")
        for text in (phone.server.gettext("A moderator has muted you."), local):
            await expect(phone.locator("#announcements")).to_contain_text(text)
    await boss.get("/admin/")  # Takes the admin's messages, which the next test must not find.
