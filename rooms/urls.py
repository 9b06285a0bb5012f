from django.urls import path
from django.views.i18n import set_language

from rooms.consumers import LobbyConsumer
from rooms.views import accounts, languages, lobby, owner, play_now, player, recovery, room
from rooms.views.leaderboard import leaderboard
from rooms.views.notices import notices
from rooms.views.report import report

urlpatterns = [
    path("", lobby.lobby, name="lobby"),
    path("rooms/", lobby.room_list, name="room_list"),
    path("notices", notices, name="notices"),
    path("language", set_language, name="set_language"),
    path("text/<slug:language>.js", languages.catalogue, name="text"),
    path("join", room.join, name="join"),
    path("new/<slug:slug>", room.create, name="create"),
    path("play/<slug:slug>", play_now.play_now, name="play_now"),
    path("rooms/<id:server_id>/", room.room, name="room"),
    path("rooms/<id:server_id>/seat", room.seat, name="seat"),
    path("rooms/<id:server_id>/lock", owner.lock, name="lock"),
    path("rooms/<id:server_id>/remove", owner.remove, name="remove"),
    path("rooms/<id:server_id>/close", owner.close, name="close"),
    path("rooms/<id:server_id>/report", report, name="report"),
    path("me", player.me, name="me"),
    path("me/data", player.download, name="download"),
    path("me/delete", player.delete, name="delete_me"),
    path("me/password", accounts.change_password, name="change_password"),
    path("me/recovery-code", recovery.make_code, name="recovery_code"),
    path("me/recovery-code/new", recovery.show_code, name="new_recovery_code"),
    path("recover", recovery.recover, name="recover"),
    path("sign-up", accounts.sign_up, name="sign_up"),
    path("sign-in", accounts.sign_in, name="sign_in"),
    path("sign-out", accounts.sign_out, name="sign_out"),
    path("leaderboards/", leaderboard, name="leaderboard"),
    path("leaderboards/<slug:slug>", leaderboard, name="leaderboard"),
]

websocket_urlpatterns = [LobbyConsumer.route("ws/lobby")]
