from typing import Any

from django import template

from rooms.models import Server
from rooms.moderation.models import Report
from rooms.moderation.policy import policy
from rooms.runtime.worker import worker

BUSIEST_SHOWN = 8

register = template.Library()


@register.inclusion_tag("moderation/dashboard.html", takes_context=True)
def dashboard(context: dict[str, Any]) -> dict[str, Any]:
    occupied = Server.objects.filter(ended_at=None, member_count__gt=0).exclude(lease="")
    counts = list(occupied.values_list("member_count", flat=True))
    workers = worker.presence.statuses()
    busiest = occupied.with_game().order_by("-member_count", "-id")
    return {
        "perms": context["perms"],
        "rooms": len(counts),
        "players": sum(counts),
        "workers": len(workers),
        "overloaded": sum(each.is_overloaded for each in workers),
        "sockets": sum(each.sockets for each in workers),
        "messages": round(sum(each.messages_per_second for each in workers)),
        "reports": Report.objects.filter(status=Report.Status.OPEN).count(),
        "busiest": busiest[:BUSIEST_SHOWN],
        "allow_new_rooms": policy.allow_new_rooms,
    }


@register.inclusion_tag("moderation/report_dialog.html")
def report_dialog(server: Server) -> dict[str, Any]:
    """Any button with data-opens="report" opens it."""
    return {"server": server, "reasons": Report.Reason.choices}
