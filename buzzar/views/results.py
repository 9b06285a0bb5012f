"""The results page, for hosts. Each part shows one page of questions or of players."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from buzzar import queries
from buzzar.results import players, questions, wording
from buzzar.results.match import MAX_QUESTIONS, Match
from buzzar.room import BuzzarRoom
from buzzar.state import State
from buzzar.views.downloads import LARGE_BYTES
from buzzar.views.pages import visible_quiz
from rooms import seats
from rooms.access import is_owner
from rooms.addresses import request_address
from rooms.api import refused
from rooms.exceptions import RefusalError
from rooms.models import Role, Server
from rooms.players import current_player
from rooms.ratelimit import check_hourly_limit
from rooms.runtime.calls import ask
from rooms.views.errors import form_page

Context = dict[str, Any]

# Holds the hash of a host key, so that it ends with that key.
COOKIE = "gamesite_results"
QUESTIONS_PER_PAGE = 30
PLAYERS_PER_PAGE = 50
ANSWERS_PER_PAGE = 600
LARGE_PER_HOUR = 600
MATCH_LINKS = 10


@never_cache
def results(request: HttpRequest, server_id: int) -> HttpResponse:
    server = visible_quiz(request, server_id)
    if request.method == "POST" or not is_host(request, server):
        return ask_for_key(request, server)
    state = State.read(ask(server, BuzzarRoom.dump))
    if state.history_bytes > LARGE_BYTES:
        reason = _("The results of large quizzes were opened too often from your network.")
        check_hourly_limit("quiz results", LARGE_PER_HOUR, request_address(request), reason)
    current = state.quiz.round
    # Just after a rematch there is more to see of the match before.
    is_new = current.match > 1 and current.number == 1 and not current.was_played
    default = current.match - (is_new and not state.quiz.finished)
    matches = Paginator(range(1, current.match + 1), 1)
    match = Match(server, state.quiz, matches.get_page(request.GET.get("match", default)).number)
    part = request.GET.get("show", "questions")
    if part not in PARTS:
        raise Http404
    context = {
        "server": server,
        "match": match,
        "match_numbers": [
            number
            for number in matches.get_elided_page_range(match.number, on_each_side=MATCH_LINKS)
            if isinstance(number, int)
        ],
        "is_running": match.number == current.match and not state.quiz.finished,
        "max_questions": MAX_QUESTIONS,
        "part": part,
    }
    return render(request, f"buzzar/results/{part}.html", context | PARTS[part](request, match))


# Who may look


def is_host(request: HttpRequest, server: Server) -> bool:
    player = current_player(request)
    if is_owner(player, server):
        return True
    key_hash = request.get_signed_cookie(COOKIE, "", salt=player.uid.hex)
    seat = seats.find(server, key_hash) if key_hash else None
    return seat is not None and seat.role == Role.HOST


def ask_for_key(request: HttpRequest, server: Server) -> HttpResponse:
    """The page's script posts the key that the host's page has stored."""

    def enter() -> HttpResponse:
        key = request.POST.get("secret", "").rpartition(".")[2]
        queries.hosted_quiz(server.code, key, request_address(request))
        response = redirect(request.get_full_path())
        response.set_signed_cookie(
            COOKIE,
            seats.hash_key(key),
            salt=current_player(request).uid.hex,
            path=request.path,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        return response

    if request.method == "POST":
        return form_page(request, "buzzar/results/key.html", enter, server=server)
    page = render(request, "buzzar/results/key.html", {"server": server}, status=403)
    return refused(page, RefusalError("wrong_key"))


# The parts


def questions_part(request: HttpRequest, match: Match) -> Context:
    page = Paginator(match.serials, QUESTIONS_PER_PAGE).get_page(request.GET.get("page"))
    extremes = [
        [(share, share.position // QUESTIONS_PER_PAGE + 1) for share in shares]
        for shares in (questions.hardest_and_easiest(match) if page.number == 1 else ([], []))
    ]
    reports = [questions.report(match, played) for played in match.rounds(list(page))]
    return {"page": page, "reports": reports, "hardest": extremes[0], "easiest": extremes[1]}


def players_part(request: HttpRequest, match: Match) -> Context:
    page = Paginator(players.players(match), PLAYERS_PER_PAGE).get_page(request.GET.get("page"))
    teams = players.teams(match) if page.number == 1 else []
    team_rows = [players.summarize(match, each) for each in teams]
    player_rows = [players.summarize(match, each) for each in page]
    names = players.round_names(match)
    return {
        "page": page,
        "teams": team_rows,
        "players": player_rows,
        "round_names": names,
        "has_other": bool(names) and any(row.other for row in (*team_rows, *player_rows)),
    }


def grid_part(request: HttpRequest, match: Match) -> Context:
    everybody = [*players.teams(match), *players.players(match)]
    page = Paginator(everybody, PLAYERS_PER_PAGE).get_page(request.GET.get("page"))
    columns = Paginator(match.serials, QUESTIONS_PER_PAGE).get_page(request.GET.get("questions"))
    headings, cells = [], []
    for played in match.rounds(list(columns)):
        took_part = set(played.took_part)
        headings.append((played.serial, played.number, played.question))
        cells.append([players.outcome(played, took_part, each.seat_ids) for each in page])
    rows = list(zip(page, zip(*cells, strict=True), strict=True)) if cells else []
    return {"page": page, "columns": columns, "headings": headings, "rows": rows}


def answers_part(request: HttpRequest, match: Match) -> Context:
    kind = "team" if "team" in request.GET else "player"
    everybody = players.teams(match) if kind == "team" else players.players(match)
    contestant = next((each for each in everybody if each.id == request.GET.get(kind)), None)
    if contestant is None:
        raise RefusalError("not_found", _("This match has no such player or team."), 404)
    per_page = min(QUESTIONS_PER_PAGE, ANSWERS_PER_PAGE // len(contestant.seat_ids) or 1)
    page = Paginator(match.serials, per_page).get_page(request.GET.get("page"))
    summary = players.summarize(match, contestant)
    return {
        "page": page,
        "summary": summary,
        "by_round": list(zip(players.round_names(match), summary.by_round, strict=True)),
        "rows": [
            {
                "number": played.number,
                "question": played.question or wording.type_name(played),
                "right_answer": wording.right_answer(played),
                "answers": players.answers(match, played, contestant.seat_ids),
            }
            for played in match.rounds(list(page))
        ],
    }


PARTS: dict[str, Callable[[HttpRequest, Match], Context]] = {
    "questions": questions_part,
    "players": players_part,
    "grid": grid_part,
    "answers": answers_part,
}
