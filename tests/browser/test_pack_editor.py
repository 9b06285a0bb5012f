import json

from playwright.async_api import expect

from tests.support.pack_editing import picture, send_files, wav
from tests.support.pages import assert_usable, press


def field(page, label):
    return page.get_by_label(label, exact=True)


async def new_pack(visit, questions=None, **options):
    page = await visit("/packs/", **options)
    await press(page, "New pack")
    await expect(field(page, "Title")).to_be_enabled()
    if questions:
        first = (await stored(page))["rounds"][0]
        changes = [{"op": "remove_question", "question": first["questions"][0]["id"]}]
        place = {"op": "place_question", "round": first["id"], "after": "last"}
        changes += [place | {"question": each | {"id": str(n)}} for n, each in enumerate(questions)]
        await save(page, [each | {"id": f"test-{n}"} for n, each in enumerate(changes)])
        await page.reload()
    return page


async def save(page, changes):
    token = await page.locator("meta[name=csrf-token]").get_attribute("content")
    form, headers = {"changes": json.dumps(changes)}, {"X-CSRFToken": token}
    return await (
        await page.request.post(f"{page.url.split('#')[0]}save", form=form, headers=headers)
    ).json()


async def stored(page):
    await expect(page.locator("#save-state")).to_have_text("Saved")
    return (await save(page, []))["content"]


async def outline(page):
    return [
        [q["text"] for q in each.get("questions", [])] for each in (await stored(page))["rounds"]
    ]


async def choose(page, button, **files):
    async with page.expect_file_chooser() as chooser:
        await press(page, button)
    named = [(".".join(name.rsplit("_", 1)), data) for name, data in files.items()]
    await (await chooser.value).set_files(
        [{"name": n, "mimeType": "", "buffer": d} for n, d in named]
    )


async def test_a_question_keeps_what_was_typed_for_each_type_and_reads_local_numbers(visit):
    page = await new_pack(visit, phone=True, locale="de-DE", language="en", color_scheme="dark")
    kind = field(page, "Type")
    await field(page, "Question").fill("<b>How far?</b>")
    await field(page, "Option A").fill("Near")
    await field(page, "Option B").fill("Far")
    await field(page, "Option B is right").check()
    await field(page, "Move Option B").press("ArrowUp")
    await expect(page.locator("#unfinished")).to_contain_text("1 question is unfinished")
    await expect(page.locator(".question-head")).to_contain_text("remove the empty option")
    await page.get_by_role("link", name="Host this quiz").click()
    await expect(page.locator("#toast")).to_have_text("Finish at least one question first.")
    await assert_usable(page)
    for letter in "DCB":
        await press(page, f"Remove Option {letter}")
    await press(page, "Undo")
    await kind.select_option("text")
    await expect(field(page, "Answer 1")).to_have_value("Far")
    await kind.select_option("number")
    await field(page, "Right answer").fill("40.075,5")
    await expect(page.get_by_text("Understood as 40 075,5")).to_be_visible()
    await field(page, "May be off by").fill("1.000")
    await field(page, "Seconds").fill("45")
    await field(page, "Seconds").fill("4500")
    await expect(page.get_by_text("Until then it is 45.")).to_be_visible()
    await kind.select_option("true_false")
    await field(page, "False").check()
    for each in ("order", "poll", "buzzer", "number"):
        await kind.select_option(each)
    await expect(field(page, "Right answer")).to_have_value("40075,5")
    [question] = (await stored(page))["rounds"][0]["questions"]
    assert question == {
        "id": question["id"],
        "type": "number",
        "text": "<b>How far?</b>",
        "options": ["Far", "Near"],
        "right": [0],
        "answers": ["40075.5"],
        "other_answers": {"text": ["Far"], "true_false": ["false"]},
        "tolerance": "1000",
        "seconds": 45,
    }
    await expect(page.locator("#unfinished")).to_be_hidden()

    numbers = [
        ("1,000", "en", "1000"),
        ("1,000", "de", "1.000"),
        ("0.125", "de", "0.125"),
        ("1,5", "en", "1.5"),
        ("−1 234,5", "fr", "-1234.5"),
        ("1’000.5", "de-CH", "1000.5"),
        ("12,34,567", "en-IN", "1234567"),
        ("١٢٫٥", "ar-EG", "12.5"),
        ("1.2.3", "en", None),
        ("2²", "en", None),
        ("-", "en", None),
    ]
    parse = """async (cases) => {
        const { parseNumber } = await import("/static/packs/numbers.js");
        return cases.map(([text, locale]) => parseNumber(text, locale));
    }"""
    assert await page.evaluate(parse, [list(each) for each in numbers]) == [
        each[2] for each in numbers
    ]


async def test_questions_and_rounds_move_by_touch_and_keyboard_and_come_back(visit):
    page = await new_pack(visit, [{"text": text} for text in "abc"], phone=True)
    await press(page, "Add a round")
    await field(page, "Name of round 2").fill("Last")
    await field(page, "Move question 2").focus()
    for _ in range(2):
        await page.keyboard.press("ArrowDown")
    assert await outline(page) == [["a", "c"], ["b"]]

    await field(page, "Move question 2").evaluate("grip => grip.scrollIntoView({block: 'center'})")
    touch = await page.context.new_cdp_session(page)
    for kind, number in (("touchStart", 3), ("touchMove", 2), ("touchMove", 1), ("touchEnd", 0)):
        box = number and await field(page, f"Move question {number}").bounding_box()
        points = [{"x": box["x"] + 20, "y": box["y"] + 10}] if box else []
        await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    await expect(page.locator(".question bdi")).to_have_text(["b", "a", "c"])

    await page.locator(".question-toggle").last.click()
    await field(page, "Round").select_option("Last")
    await page.locator(".question-form").get_by_role("button", name="Duplicate").dblclick()
    await field(page, "Question").fill("d")
    await press(page, "Delete")
    await field(page, "Move the round up").last.click()
    await field(page, "Delete the round").first.click()
    await expect(page.locator(".question bdi")).to_have_text(["b", "a"])
    await press(page, "Undo")
    await press(page, "Undo")
    assert await outline(page) == [["c", "d"], ["b", "a"]]
    assert (await stored(page))["rounds"][0]["name"] == "Last"


async def test_nothing_typed_is_lost_to_a_dropped_connection_a_reload_or_a_second_tab(visit):
    page = await new_pack(visit, [{"text": "One"}])
    await page.locator(".question-toggle").click()
    await page.route("**/save", lambda route: route.abort())
    await field(page, "Question").fill("Typed offline")
    await expect(page.locator("#save-state")).to_have_text("Not saved")
    await page.reload()
    await expect(field(page, "Question")).to_have_value("Typed offline")
    await page.unroute("**/save")

    other = await page.context.new_page()
    await other.goto(page.url)
    await field(other, "Explanation").fill("From the second tab")
    await expect(field(page, "Explanation")).to_have_value("From the second tab")
    assert await outline(page) == [["Typed offline"]]

    await field(page, "Title").fill("Just before leaving")
    await page.get_by_role("link", name="Packs", exact=True).click()
    await expect(page.get_by_role("heading", name="Just before leaving")).to_be_visible()
    await assert_usable(page)


async def test_files_that_a_sheet_named_are_matched_by_name(visit):
    names = [["C:\\quiz\\Flag.PNG", "anthem.mp3"], ["https://example.org/flag.png?w=9"], ["x.gif"]]
    page = await new_pack(visit, [{"text": "Whose?", "missing_media": each} for each in names])
    await choose(page, "Choose files", flag_png=picture(), anthem_wav=wav(), x_gif=b"?", y_png=b"?")
    report = page.locator("#missing-report p")
    await expect(report).to_contain_text(
        ["2 files were added", "x.gif: That is no", "y.png: No question"]
    )
    await expect(page.locator("#missing-names")).to_have_text("x.gif")
    await page.locator(".question-toggle").last.click()
    await choose(page, "Add a picture", other_jpg=picture("JPEG", (30, 30)))
    await expect(page.locator("figure img")).to_have_js_property("naturalWidth", 30)
    await expect(page.locator("#missing")).to_be_hidden()
    await page.locator(".question-toggle").first.click()
    await expect(page.locator("audio")).to_have_js_property("duration", 0.1)
    await press(page, "Preview")
    await expect(page.locator("dialog #question")).to_have_text("Whose?")
    await expect(page.locator("dialog img")).to_have_js_property("naturalWidth", 60)
    first, second, third = (await stored(page))["rounds"][0]["questions"]
    assert first["picture"] == second["picture"] != third["picture"]


async def test_files_that_are_dropped_or_pasted_beside_the_open_question(visit):
    page = await new_pack(visit, [{"text": "a", "missing_media": ["a.png"]}, {"text": "b"}])
    await send_files(page.locator("#missing"), "drop", ("a.png", "image/png", picture()))
    await expect(page.locator("#missing-report")).to_contain_text("1 file was added")
    await send_files(field(page, "Title"), "drop", ("b.png", "image/png", picture()))
    await expect(page.get_by_text("Drop a picture or clip onto its question")).to_be_visible()
    both = ("b.png", "image/png", picture()), ("b.wav", "audio/wav", wav())
    await send_files(page.locator(".question-toggle").last, "drop", *both)
    await expect(page.locator(".question").last).to_contain_text("Picture · Clip")
    await page.locator(".question-toggle").first.click()
    await send_files(page.locator("body"), "paste", both[1])
    await expect(page.locator(".question").first).to_contain_text("Picture · Clip")
