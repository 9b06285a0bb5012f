from playwright.async_api import expect

from tests.support.pack_editing import send_files
from tests.support.pages import assert_usable, press

CELLS = """\
Round\tQuestion\tA\tB\tC\tAnswer\tSeconds\tMedia
Space\tWhich planet is <b>red</b>?\tMars\tVenus\tEarth\tA\t20\tmars.png
\tHow many moons has Mars?\t2\t1\t3\t2
Books\tWho wrote Emma?\t\t\t\t\tsoon
\tWho wrote Dracula?
"""


async def test_a_guest_on_a_phone_pastes_cells_corrects_rows_and_imports_into_a_pack(visit):
    page = await visit("/packs/import/", phone=True)
    await page.get_by_label("Or paste cells").fill(CELLS)
    await press(page, "Read the cells")
    summary = page.locator("#summary")
    await expect(summary).to_have_text("1 question is ready. 3 rows have a problem.")
    await expect(page.locator("#questions")).to_contain_text("Which planet is <b>red</b>?")
    await assert_usable(page)

    moons, emma = (page.get_by_role("form", name=f"Row {number}") for number in (3, 4))
    await press(moons, "A) 2")
    await expect(moons).to_contain_text("Corrected. Answer: 2")
    await emma.get_by_label("Seconds").fill("30")
    await page.keyboard.press("Enter")
    await expect(emma.get_by_label("Right answer")).to_be_focused()
    await page.keyboard.type("Austen")
    await page.reload()
    await expect(summary).to_have_text("3 questions are ready. 1 row has a problem.")

    await page.get_by_label("Title").fill("Friday")
    await page.get_by_role("button", name="Import 3 questions").dblclick()
    await expect(page.get_by_text("1 row with a problem was left out.")).to_be_visible()
    await expect(page.locator("#missing-names")).to_have_text("mars.png")

    await page.goto(f"/packs/import/?pack={page.url.split('/')[4]}")
    sheet = b"Nr,Uitkomst,Som,Niveau\n1,vier,2 + 2?,laag\n2,zes,3 + 3?,laag\n"
    await page.locator("#file").set_input_files({"name": "a.csv", "mimeType": "", "buffer": sheet})
    await expect(summary).to_contain_text("No header was recognised")
    await page.get_by_label("Header row").select_option("1")
    await page.get_by_label("Column C").select_option("question")
    await page.get_by_label("Column B").select_option("answer")
    await expect(page.locator("#questions")).to_contain_text("✓ zes")
    await press(page, "Import 2 questions")
    await expect(page.get_by_text("2 questions are imported.")).to_be_visible()
    await page.goto("/packs/")
    await expect(page.locator(".pack-card").filter(has_text="Friday")).to_contain_text(
        "5 questions"
    )


async def test_cells_or_a_file_can_be_pasted_anywhere_on_the_page(visit):
    page = await visit("/packs/import/")
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await page.evaluate("cells => navigator.clipboard.writeText(cells)", "Red planet?\tMars")
    await page.keyboard.press("ControlOrMeta+v")
    await expect(page.locator("#questions")).to_contain_text("✓ Mars")
    await press(page, "Start again")
    await send_files(page.locator("body"), "paste", ("a.csv", "text/csv", b"Hottest?,Venus"))
    await expect(page.locator("#questions")).to_contain_text("✓ Venus")
