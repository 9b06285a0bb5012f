"""Media for a pack's owner. A room has a route of its own for what it shows."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from buzzar.packs import limits
from buzzar.packs.media.serving import media_response
from buzzar.packs.media.uploads import store_media
from buzzar.packs.store import media_of
from buzzar.packs.views.access import own_pack
from rooms.addresses import request_address
from rooms.api import json_response
from rooms.exceptions import RefusalError
from rooms.players import current_player
from rooms.transport.uploads import check_upload_size


@require_POST
def upload(request: HttpRequest, uid: UUID) -> HttpResponse:
    """The editor then puts the id into a question. `replaces` is the id that is there now."""
    check_upload_size(request)
    pack = own_pack(request, uid)
    if (file := request.FILES.get("file")) is None:
        raise RefusalError("no_file", _("No file arrived. Try again."))
    limits.check_file_size(file.size or 0)
    kept = set(pack.media.values_list("pk", flat=True)) - {request.POST.get("replaces", "")}
    media = store_media(pack.owner, file.name or "", file.read(), request_address(request))
    limits.check_pack_media(kept | {media.pk})
    return json_response({"id": media.pk, "kind": media.kind, "name": media.name})


@require_safe
def show(request: HttpRequest, media_id: str, small: bool = False) -> HttpResponse:
    player = current_player(request)
    is_moderator = request.user.is_staff and request.user.has_perm("packs.view_media")
    if not (is_moderator or (player.pk and media_of(player).filter(pk=media_id).exists())):
        raise Http404
    return media_response(request, media_id, small)
