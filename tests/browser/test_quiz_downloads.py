import asyncio
import io
from pathlib import Path

import openpyxl
from playwright.async_api import expect

from tests.support.buzzar import Quiz
from tests.support.pages import press


async def test_the_host_downloads_the_workbook_and_is_told_why_a_download_is_refused(site, visit):
    quiz = await Quiz.create(site, title="Friday quiz")
    await quiz.join("007")
    host = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}")
    await press(host, "Settings")
    async with host.expect_download() as started:
        await press(host, "Download all (Excel)")
    download = await started.value
    assert download.suggested_filename == "Friday quiz results.xlsx"
    content = await asyncio.to_thread(Path(await download.path()).read_bytes)
    assert openpyxl.load_workbook(io.BytesIO(content))["Points"]["C2"].value == "007"

    refusal = {"code": "rate_limited", "message": "Too many downloads are under way."}
    await host.route("**/export", lambda route: route.fulfill(status=429, json=refusal))
    await press(host, "Points CSV")
    await expect(host.get_by_role("dialog")).to_contain_text(refusal["message"])
