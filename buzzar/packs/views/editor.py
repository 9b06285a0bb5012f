"""The editor's page, and the route that saves its changes."""

from typing import Annotated, Any
from uuid import UUID

import msgspec
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from buzzar.packs import limits
from buzzar.packs.changes import Change, ContentEditor
from buzzar.packs.models import Pack
from buzzar.packs.store import locked, write_content
from buzzar.packs.views.access import own_pack
from buzzar.rules import pack as pack_format
from rooms.addresses import request_address
from rooms.api import json_response
from rooms.exceptions import RefusalError
from rooms.runtime.applied_requests import AppliedRequests

MAX_CHANGES = 200
LIMITS = {
    "questions": pack_format.MAX_QUESTIONS,
    "rounds": pack_format.MAX_ROUNDS,
    "options": pack_format.MAX_OPTIONS,
    "answers": pack_format.MAX_ANSWERS,
    "title": pack_format.TITLE_LENGTH,
    "text": pack_format.TEXT_LENGTH,
    "option": pack_format.OPTION_LENGTH,
    "seconds": pack_format.MAX_SECONDS,
    "points": pack_format.MAX_POINTS,
    "changes": MAX_CHANGES,
}

decoder = msgspec.json.Decoder(Annotated[list[Change], msgspec.Meta(max_length=MAX_CHANGES)])


def pack_state(pack: Pack, *, with_content: bool) -> dict[str, Any]:
    content = pack.content
    problems = {each.id: problem for each in content.questions() if (problem := each.problem)}
    state = {"revision": pack.revision, "problems": problems}
    if with_content:
        names = dict(pack.media.values_list("pk", "name"))
        return state | {"content": msgspec.to_builtins(content), "media_names": names}
    return state


@never_cache
@require_safe
def editor(request: HttpRequest, uid: UUID) -> HttpResponse:
    pack = own_pack(request, uid)
    page_limits = LIMITS | {"file": settings.MEDIA_FILE_BYTES}
    context = {
        "pack": pack,
        "limits": page_limits,
        "max_file": limits.megabytes(settings.MEDIA_FILE_BYTES),
        "max_media": limits.megabytes(limits.max_pack_media_bytes()),
        "setup": {
            "uid": pack.uid,
            "state": pack_state(pack, with_content=True),
            "blank": msgspec.structs.asdict(pack_format.Question()),
            "limits": page_limits,
        },
    }
    return render(request, "packs/editor.html", context)


@require_POST
def save(request: HttpRequest, uid: UUID) -> HttpResponse:
    """Applies all the changes or none, each only once. With none, it only reports the pack.

    The reply has the content unless it is what the page has worked out from its `revision`.
    """
    try:
        changes = decoder.decode(request.POST.get("changes", ""))
    except (msgspec.DecodeError, UnicodeError) as error:
        message = _("That is not a valid change: %(error)s") % {"error": error}
        raise RefusalError("invalid_change", message) from None
    with locked(own_pack(request, uid)) as pack:
        applied, edited = AppliedRequests(pack.applied_changes), ContentEditor(pack.content)
        is_in_step = request.POST.get("revision") == str(pack.revision)
        for change in changes:
            if change.id in applied:
                is_in_step = False
            else:
                edited.apply(change)
                applied.add(change.id)
        if applied.has_changed:
            pack.applied_changes = applied.dump()
            write_content(pack, edited.content, request_address(request))
    is_in_step = is_in_step and not edited.conflicts and pack.content == edited.content
    state = pack_state(pack, with_content=not is_in_step)
    return json_response(state | {"conflicts": edited.conflicts})
