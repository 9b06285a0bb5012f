"""The operator's pages."""

from django.contrib.auth import login
from django.db import DatabaseError, transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from gamesite.first_admin import FirstAdminForm, has_admin
from rooms.models import Game


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Game.objects.exists()
    except DatabaseError:
        return HttpResponse("database: unavailable\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


@never_cache
def setup(request: HttpRequest) -> HttpResponse:
    if has_admin():
        raise Http404
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            if has_admin():
                raise Http404
            admin = form.save()
        login(request, admin)
        return redirect("admin:index")
    return render(request, "gamesite/setup.html", {"form": form})
