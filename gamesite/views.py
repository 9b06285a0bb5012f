"""The operator's pages."""

from django.conf import settings
from django.contrib.auth import login
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from gamesite.first_admin import FirstAdminForm, has_admin
from rooms.runtime.worker import worker


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    offered = request.headers.get("Authorization", "").removeprefix("Bearer ").strip()
    has_token = settings.METRICS_TOKEN and constant_time_compare(offered, settings.METRICS_TOKEN)
    if not has_token and not request.user.is_staff:
        return HttpResponse("For staff, or with GAMESITE_METRICS_TOKEN.\n", "text/plain", 403)
    return HttpResponse(generate_latest(worker.presence), CONTENT_TYPE_PLAIN_0_0_4)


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
