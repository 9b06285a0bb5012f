"""The import page, and the export that it also reads.

The server keeps nothing between requests: the page holds the cells, and sends them back with the
host's corrections.
"""

from collections.abc import Callable
from typing import TypeVar
from uuid import UUID

import msgspec
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from buzzar.downloads.streaming import Stream
from buzzar.packs import archive
from buzzar.packs.catalogue import own_packs
from buzzar.packs.models import Pack
from buzzar.packs.store import add_questions, create_pack
from buzzar.packs.views.access import own_pack
from buzzar.rules.pack import TITLE_LENGTH, PackContent
from buzzar.sheets.example import example_workbook
from buzzar.sheets.messages import format_error, format_message
from buzzar.sheets.reader import Reading, read_returned_draft, read_upload
from buzzar.sheets.table import MAX_FILE_BYTES, SheetError
from rooms.addresses import request_address
from rooms.api import json_response
from rooms.exceptions import RefusalError
from rooms.files.subprocesses import ChildFailedError, content_for_child, run_limited
from rooms.names import tidy
from rooms.players import current_player, saved_player
from rooms.ratelimit import check_hourly_limit
from rooms.transport.uploads import check_upload_size

T = TypeVar("T")

# Each correction is one.
READS_PER_HOUR = 1200
EXPORTS_PER_HOUR = 120
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@never_cache
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    context = {
        "packs": own_packs(current_player(request)),
        "target": own_pack(request, request.GET["pack"]) if request.GET.get("pack") else None,
        "title_length": TITLE_LENGTH,
    }
    return render(request, "packs/import.html", context)


@require_safe
def example(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, "quiz-example.xlsx")}
    return HttpResponse(example_workbook(), XLSX, headers=headers)


@require_POST
def read(request: HttpRequest) -> HttpResponse:
    file = uploaded_file(request)
    draft, reading = read_in_child(request, read_upload, file, file.name or "")
    return json_response({"draft": draft, "preview": as_preview(reading)})


@require_POST
def preview(request: HttpRequest) -> HttpResponse:
    reading = read_in_child(request, read_returned_draft, uploaded_file(request))
    return json_response(as_preview(reading))


@require_POST
def save(request: HttpRequest) -> HttpResponse:
    file, target = uploaded_file(request), target_pack(request)
    reading = read_in_child(request, read_returned_draft, file)
    title = tidy(request.POST.get("title", ""))[:TITLE_LENGTH] or reading.title
    content = PackContent(title=title, rounds=reading.rounds())
    if not content.rounds:
        raise RefusalError("no_questions", _("No row is ready. Correct at least one first."))
    response = store(request, content, target)
    if count := sum(not entry.question for entry in reading.entries):
        text = ngettext(
            "%d row with a problem was left out.", "%d rows with a problem were left out.", count
        )
        messages.warning(request, text % count)
    return response


@require_POST
def import_archive(request: HttpRequest) -> HttpResponse:
    file, target = uploaded_file(request), target_pack(request)
    check_read_limit(request)
    manifest = archive.read_manifest(file)
    owner, address = saved_player(request), request_address(request)
    return store(request, archive.store_archived_media(file, manifest, owner, address), target)


@never_cache
@require_safe
def export(request: HttpRequest, uid: UUID) -> StreamingHttpResponse:
    pack, address = own_pack(request, uid), request_address(request)
    Stream.check_limit(address)
    reason = _("Too many packs were exported from your network.")
    check_hourly_limit("pack exports", EXPORTS_PER_HOUR, address, reason)
    name = f"{slugify(pack.title, allow_unicode=True) or 'quiz'}.zip"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    chunks = Stream(archive.export_chunks(pack), address)
    return StreamingHttpResponse(chunks, "application/zip", headers=headers)


def uploaded_file(request: HttpRequest) -> UploadedFile:
    check_upload_size(request)
    if (file := request.FILES.get("file")) is None:
        raise RefusalError("no_file", _("No file arrived. Try again."))
    return file


def target_pack(request: HttpRequest) -> Pack | None:
    return own_pack(request, request.POST["pack"]) if request.POST.get("pack") else None


def check_read_limit(request: HttpRequest) -> None:
    reason = _("Too many files were imported from your network.")
    check_hourly_limit("imports", READS_PER_HOUR, request_address(request), reason)


def read_in_child(
    request: HttpRequest, function: Callable[..., T], file: UploadedFile, *args: str
) -> T:
    check_read_limit(request)
    try:
        if (file.size or 0) > MAX_FILE_BYTES:
            raise SheetError("file_too_large")
        return run_limited(function, content_for_child(file), *args)
    except ChildFailedError:
        raise RefusalError("bad_sheet", format_message("too_costly", {}), 422) from None
    except SheetError as error:
        raise RefusalError("bad_sheet", format_error(error), 422) from None


def as_preview(reading: Reading) -> dict[str, object]:
    """With its messages worded."""
    entries = [
        msgspec.structs.asdict(entry)
        | {"problem": entry.problem and format_message(entry.problem.code, entry.problem.params)}
        for entry in reading.entries
    ]
    notes = [format_message(note.code, note.params) for note in reading.notes]
    return {"title": reading.title, "layouts": reading.layouts, "entries": entries, "notes": notes}


def store(request: HttpRequest, content: PackContent, target: Pack | None) -> HttpResponse:
    count = sum(1 for _question in content.questions())
    if target:
        add_questions(target, content.rounds, request_address(request))
    pack = target or create_pack(saved_player(request), content, request_address(request))
    text = ngettext("%d question is imported.", "%d questions are imported.", count)
    messages.success(request, text % count)
    return json_response({"url": pack.get_absolute_url()})


urlpatterns = [
    path("", page, name="import"),
    path("example.xlsx", example, name="import_example"),
    path("read", read),
    path("preview", preview),
    path("save", save),
    path("archive", import_archive),
]
