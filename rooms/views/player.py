"""A player's own pages, for guests and accounts alike."""

from django.contrib import messages
from django.contrib.auth import logout
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from rooms.accounts.data import erase, export
from rooms.accounts.forms import ConfirmForm
from rooms.forms import ProfileForm
from rooms.messages import format_message
from rooms.moderation.policy import policy
from rooms.players import current_player, play_as, rename_player, saved_player, set_avatar
from rooms.scores.history import history, personal_bests
from rooms.views.accounts import go_back
from rooms.views.errors import form_page
from rooms.views.lobby import ROOMS_PER_PAGE, own_rooms

SCORES_PER_PAGE = 15


@never_cache
def me(request: HttpRequest) -> HttpResponse:
    player = current_player(request)
    form = ProfileForm(request.POST or None, initial={"name": player.name})
    if form.is_bound and "name" in form.changed_data and (rename := policy.find_rename(player.pk)):
        form.add_error("name", format_message("renamed", rename.params))
    if form.is_valid():
        rename_player(saved_player(request), form.cleaned_data["name"])
        set_avatar(saved_player(request), form.cleaned_data["avatar"])
        return go_back(request, _("Your name and avatar are saved."))
    page = Paginator(history(player), SCORES_PER_PAGE).get_page(request.GET.get("page"))
    rooms = Paginator(own_rooms(player), ROOMS_PER_PAGE).get_page(request.GET.get("rooms"))
    context = {"form": form, "page": page, "bests": personal_bests(player), "own_rooms": rooms}
    return render(request, "rooms/me.html", context)


@never_cache
@require_safe
def download(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        export(current_player(request)),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="gamesite.json"'},
    )


@never_cache
@sensitive_post_parameters()
def delete(request: HttpRequest) -> HttpResponse:
    def forget() -> HttpResponse:
        successor = erase(current_player(request))
        logout(request)
        play_as(request, successor)
        messages.success(request, _("Your data is deleted. You are a new guest."))
        return redirect("lobby")

    return form_page(request, "accounts/delete.html", forget, form=ConfirmForm(request))
