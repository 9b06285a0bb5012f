from rooms import seats
from rooms.lifecycle import built_in_game, open_room
from rooms.models import Seat, Server
from rooms.runtime import queries


def test_a_name_that_the_room_writes_back_does_not_replace_a_later_rename(db):
    room = open_room(Server(game=built_in_game("snake"), name="Room"), "127.0.0.1")
    seat = Seat.objects.create(server=room, name="Ann")
    queries.write_back_name(seat.pk, "Ann 2")
    assert Seat.objects.get().name == "Ann 2"
    seats.change(Seat.objects.all(), name="Polite")
    queries.write_back_name(seat.pk, "Ann 2")
    assert Seat.objects.get().name == "Polite"
