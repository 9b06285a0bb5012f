from django import forms

from rooms.forms import RoomForm
from rooms.runtime.room_consumer import RoomConsumer
from tictactoe.room import Move


class TicTacToeConsumer(RoomConsumer[Move]):
    kind = "tictactoe"
    message_type = Move


class TicTacToeForm(RoomForm):
    limit = forms.IntegerField(initial=2, disabled=True, widget=forms.HiddenInput)
