from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from rooms.forms import PlayerNameForm
from rooms.models import Score
from rooms.players import current_player, rename_player, saved_player

SCORES_SHOWN = 20


@never_cache
def me(request: HttpRequest) -> HttpResponse:
    player = current_player(request)
    form = PlayerNameForm(request.POST or None, initial={"name": player.name})
    if form.is_valid():
        rename_player(saved_player(request), form.cleaned_data["name"])
        back = request.GET.get("next", "")
        if back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None):
            return redirect(back)
        messages.success(request, _("Your name is saved."))
        return redirect("me")
    scores = Score.objects.filter(player__uid=player.uid).select_related("game").order_by("-id")
    return render(request, "rooms/me.html", {"form": form, "scores": scores[:SCORES_SHOWN]})
