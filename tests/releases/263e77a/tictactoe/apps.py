from datetime import timedelta

from django.apps import AppConfig

from rooms.games import GameKind, register


class TicTacToeConfig(AppConfig):
    name = "tictactoe"

    def ready(self) -> None:
        from tictactoe import room, web

        game = GameKind(
            slug="tictactoe",
            title="Tic-tac-toe",
            blurb="Three in a row.",
            room=room.TicTacToeRoom,
            form=web.TicTacToeForm,
            keep_empty=timedelta(days=1),
            open_to_watchers=True,
            websocket_urlpatterns=[web.TicTacToeConsumer.route("ws/tictactoe/<id:server_id>")],
        )
        register(game)
