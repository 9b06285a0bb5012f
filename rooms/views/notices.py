from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rooms.database_status import database_status
from rooms.moderation.policy import policy


@never_cache
@require_safe
def notices(request: HttpRequest) -> JsonResponse:
    """Polled by pages that show a notice and have no socket. It touches no database."""
    problem = database_status.notice().message if database_status.problem else ""
    return JsonResponse({"announcements": policy.announcement_texts(), "database_problem": problem})
