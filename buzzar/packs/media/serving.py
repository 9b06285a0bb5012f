from django.db.models.functions import Length
from django.http import Http404, HttpRequest, HttpResponse

from buzzar.packs.models import MediaFile
from rooms.files.serving import stored_file_response

CACHE_SECONDS = 3600


def media_response(request: HttpRequest, media_id: str, small: bool = False) -> HttpResponse:
    """The caller decides who may have it. Raises Http404, also for the small form of a clip."""
    column = "small" if small else "data"
    file = MediaFile.objects.filter(pk=media_id)
    content_type, size = file.values_list("media__content_type", Length(column)).first() or ("", 0)
    if not size:
        raise Http404
    headers = {
        "Content-Type": content_type,
        "Cache-Control": f"private, max-age={CACHE_SECONDS}",
        "Cross-Origin-Resource-Policy": "same-origin",
    }
    return stored_file_response(request, file, column, size, headers)
