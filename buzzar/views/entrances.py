"""Where links lead. Each page posts the secret from its fragment, or one that is typed in.

They all work when the room is locked, since none of them makes a new seat.
"""

from collections.abc import Callable
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from buzzar import door, finding
from buzzar.keys import digest
from buzzar.refusals import refusal
from rooms.addresses import request_address
from rooms.admissions import admit_past_lock, tidy_code
from rooms.allowances import Guesses
from rooms.lifecycle import CODE_LENGTH
from rooms.models import Server
from rooms.players import saved_player
from rooms.refusals import RefusalError
from rooms.runtime.calls import ask


@never_cache
def entrance(request: HttpRequest, enter: Callable[[HttpRequest, str], str]) -> HttpResponse:
    context, status = {"purpose": enter.__name__}, 200
    if request.method == "POST":
        try:
            return redirect(enter(request, request.POST.get("secret", "")))
        except RefusalError as error:
            context["error"], status = error.message, error.status
    return render(request, "buzzar/entrance.html", context, status=status)


def host(request: HttpRequest, secret: str) -> str:
    code, _dot, key = secret.rpartition("#")[2].partition(".")
    server = finding.hosted_quiz(code, key, request_address(request))
    admit_past_lock(saved_player(request), server)
    return f"{reverse('buzzar_host', args=[server.pk])}#key={quote(key.strip())}"


def projector(request: HttpRequest, secret: str) -> str:
    server = finding.guess_quiz(secret, request_address(request))
    if server.visibility == Server.Visibility.UNLISTED:
        admit_past_lock(saved_player(request), server)
    return reverse("buzzar_projector", args=[server.pk])


def move(request: HttpRequest, secret: str) -> str:
    typed = tidy_code(secret)

    def take_over() -> Server | None:
        server = finding.quiz_with_code(typed[:CODE_LENGTH])
        code = digest(typed[CODE_LENGTH:])
        return server if server and ask(server, door.move, code, saved_player(request).pk) else None

    # Short enough to type is short enough to guess, so past the limit a right one fails too.
    server = Guesses(request_address(request)).attempt(typed, take_over)
    if server is None:
        raise refusal("wrong_move_code")
    admit_past_lock(saved_player(request), server)
    return server.get_absolute_url()
