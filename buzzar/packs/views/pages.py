"""The list of packs, and what is done with a pack as a whole."""

from uuid import UUID, uuid4

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from buzzar.packs import limits
from buzzar.packs.catalogue import own_packs, starters
from buzzar.packs.content import first_content
from buzzar.packs.models import Pack
from buzzar.packs.store import create_pack, delete_packs
from buzzar.packs.views.access import own_pack
from buzzar.rules.pack import TITLE_LENGTH
from rooms.addresses import request_address
from rooms.exceptions import RefusalError
from rooms.links import site_origin
from rooms.players import current_player, saved_player
from rooms.views.errors import form_page


@never_cache
@require_safe
def pack_list(request: HttpRequest) -> HttpResponse:
    player = current_player(request)
    context = {
        "packs": own_packs(player),
        "starters": [
            {"slug": slug, "content": content, "count": len(list(content.questions()))}
            for slug, content in starters().items()
        ],
        "usage": limits.describe_usage(player),
    }
    return render(request, "packs/list.html", context)


@require_POST
def new(request: HttpRequest) -> HttpResponse:
    return redirect(create_pack(saved_player(request), first_content(), request_address(request)))


@require_POST
def duplicate(request: HttpRequest, uid: UUID) -> HttpResponse:
    pack = own_pack(request, uid)
    content, suffix = pack.content, " " + _("(copy)")
    content.title = str(pack)[: TITLE_LENGTH - len(suffix)] + suffix
    copy = create_pack(pack.owner, content, request_address(request))
    messages.success(request, _("This is the copy. The original is unchanged."))
    return redirect(copy)


@never_cache
def delete(request: HttpRequest, uid: UUID) -> HttpResponse:
    pack = own_pack(request, uid)

    def remove() -> HttpResponse:
        delete_packs(Pack.objects.filter(pk=pack.pk))
        messages.success(request, _("“%(title)s” is deleted.") % {"title": pack})
        return redirect("packs")

    return form_page(request, "packs/delete.html", remove, pack=pack)


@never_cache
def share(request: HttpRequest, uid: UUID) -> HttpResponse:
    pack = own_pack(request, uid)

    def change() -> HttpResponse:
        row = Pack.objects.filter(pk=pack.pk)
        if "end" in request.POST:
            row.update(share_key=None)
            messages.success(request, _("The link is ended. Copies that were taken stay."))
        else:
            row.filter(share_key=None).update(share_key=uuid4())
        return redirect("share_pack", uid)

    link = pack.share_key and site_origin(request) + reverse("shared_pack", args=[pack.share_key])
    return form_page(request, "packs/share.html", change, pack=pack, link=link)


@never_cache
def shared(request: HttpRequest, key: UUID) -> HttpResponse:
    pack = Pack.objects.filter(share_key=key).select_related("owner").first()
    if pack is None:
        raise RefusalError("no_such_pack", _("That link was ended, or its pack was deleted."), 404)
    content = pack.content

    def copy() -> HttpResponse:
        address = request_address(request)
        return opened_copy(
            request, create_pack(saved_player(request), content, address, copy_of=pack)
        )

    return form_page(request, "packs/shared.html", copy, pack=pack, content=content)


@never_cache
def starter(request: HttpRequest, slug: str) -> HttpResponse:
    if (content := starters().get(slug)) is None:
        raise Http404

    def copy() -> HttpResponse:
        address = request_address(request)
        return opened_copy(request, create_pack(saved_player(request), content, address))

    return form_page(request, "packs/starter.html", copy, slug=slug, content=content)


def opened_copy(request: HttpRequest, copy: Pack) -> HttpResponse:
    messages.success(request, _("This copy is yours to change."))
    return redirect(copy)
