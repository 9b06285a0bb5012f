from playwright.async_api import expect

from tests.support.pages import assert_usable, create_room, from_menu, is_live, press
from tests.support.site import ADMIN

MAKE_MODERATOR = """
from django.contrib.auth.models import Group, User
user = User.objects.create_user("mod", password="long and unusual", is_staff=True)
user.groups.add(Group.objects.get(name="Moderators"))
"""


async def test_a_report_leads_to_a_ban_that_spares_the_neighbour_and_can_be_undone(
    start_site, visit
):
    site = await start_site()
    assert site.manage("shell", "-c", MAKE_MODERATOR).returncode == 0
    victim = await visit("/", base_url=site.url, phone=True)
    await create_room(victim, "snake", "Peaceful")
    offender = await visit("/me", base_url=site.url)
    await offender.get_by_label("Your name").fill("<i>Troll")
    await press(offender, "Save")
    await offender.goto(victim.url)
    await is_live(offender)
    await offender.get_by_label("Chat message").fill("you are <b>bad</b>")
    await press(offender, "Send")
    await expect(victim.locator("#chat-log")).to_contain_text("you are <b>bad</b>")

    await from_menu(victim, "Report")
    await victim.get_by_label("Who is it about?").select_option(label="<i>Troll")
    await victim.get_by_label("Abuse").check()
    await assert_usable(victim)
    await press(victim, "Send report")
    await press(victim, "Back to the game")

    moderator = await visit("/admin/", base_url=site.url)
    await moderator.get_by_label("Username").fill("mod")
    await moderator.get_by_label("Password").fill("long and unusual")
    await press(moderator, "Log in")
    await moderator.get_by_role("link", name="1 Open reports").click()
    await moderator.get_by_role("link", name="<i>Troll", exact=True).click()
    await expect(moderator.locator(".accused")).to_contain_text("you are <b>bad</b>")
    await moderator.get_by_role("link", name="Ban", exact=True).click()
    await moderator.get_by_label("Reason").fill("Insults")
    await press(moderator, "Ban")

    await expect(offender.get_by_role("heading", name="Reason: Insults")).to_be_visible()
    await expect(offender.get_by_role("button", name="Try again")).to_be_hidden()
    await offender.reload()
    await expect(offender.get_by_role("heading", name="You cannot play here")).to_be_visible()
    await assert_usable(offender)
    await expect(victim.locator("#member-count")).to_have_text("1/8")
    await victim.reload()
    await is_live(victim)

    await moderator.goto("/admin/moderation/sanction/")
    await moderator.locator("[name=_selected_action]").check()
    await moderator.locator("[name=action]").select_option("undo_sanctions")
    await press(moderator, "Go")
    await expect(moderator.get_by_text("Undid 1 sanction.")).to_be_visible()
    await offender.reload()
    await expect(victim.locator("#member-count")).to_have_text("2/8")


async def test_closing_a_room_from_its_page_asks_first_and_tells_the_players_why(site, visit):
    player = await visit("/")
    await create_room(player, "simplecity", "Doomed")
    room_id = player.url.split("/")[-2]
    moderator = await visit(f"/admin/rooms/server/{room_id}/change/", phone=True)
    await moderator.get_by_label("Username").fill(ADMIN["username"])
    await moderator.get_by_label("Password").fill(ADMIN["password"])
    await press(moderator, "Log in")
    await press(moderator, "Close the room")
    await press(moderator, "Keep it")
    await is_live(player)
    await press(moderator, "Close the room")
    await moderator.get_by_label("Reason").fill("<b>Rude roads")
    await press(moderator, "Close for good")
    await expect(player.get_by_role("heading", name="Reason: <b>Rude roads")).to_be_visible()
