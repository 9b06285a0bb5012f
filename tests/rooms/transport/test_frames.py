import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from rooms.transport.framing import frame, joined, payloads, split_texts
from tests.support.relay import create_room, join


def from_client(payload, opcode=Opcode.TEXT, *, fin=True, mask=True):
    return Frame(opcode, payload, fin).serialize(mask=mask)


@pytest.mark.parametrize("size", [0, 125, 126, 65_535, 65_536])
def test_our_frames_are_those_of_another_library(size):
    assert frame(b"x" * size) == from_client(b"x" * size, mask=False)
    assert list(payloads(joined([frame(b"x" * size), frame(b"y")]))) == [b"x" * size, b"y"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text(max_size=70).map(str.encode), max_size=4), st.integers(0, 600))
def test_whole_texts_are_split_off_wherever_the_data_is_cut(texts, cut):
    frames = [from_client(text) for text in texts]
    data = b"".join(frames)[:cut]
    whole = sum(len(b"".join(frames[: n + 1])) <= cut for n in range(len(frames)))
    assert split_texts(data, 1000) == (texts[:whole], data[len(b"".join(frames[:whole])) :])


@pytest.mark.parametrize(
    "other",
    [
        from_client(b"binary", Opcode.BINARY),
        from_client(b"ping!!", Opcode.PING),
        from_client(b"a fragment", fin=False),
        from_client(b"not masked", mask=False),
        from_client(b"\xff not UTF-8"),
        from_client(b"x" * 201),
        b"\xc1" + from_client(b"a reserved bit")[1:],
        b"\x81\xfe\x00\x01\0\0\0\0x",
    ],
    ids=range(8),
)
def test_anything_else_is_left_to_the_full_parser_with_all_that_follows(other):
    rest = other + from_client(b"after")
    assert split_texts(from_client(b"before") + rest, 200) == ([b"before"], rest)


async def test_both_parsers_take_turns_on_one_socket_and_keep_its_order(site):
    room = await create_room(site)
    sender, reader = await join(site, room), await join(site, room)
    long = b'"%s"' % (b"x" * 70_000)
    stream = b"".join(
        [
            from_client(b"1"),
            from_client(b"[2,", fin=False),
            from_client(b"", Opcode.PING),
            from_client(b"3]", Opcode.CONT),
            from_client(b"4"),
            from_client(long),
            from_client(b"5"),
        ]
    )
    for cut in (3, 7, 16, 22, 40, len(stream) - 7):
        sender.connection.transport.write(stream[:cut])
        await site.http.get("/healthz")  # Lets the first part arrive on its own.
        sender.connection.transport.write(stream[cut:])
        assert [(await reader.next())["data"] for _ in range(5)] == [1, [2, 3], 4, "x" * 70_000, 5]
