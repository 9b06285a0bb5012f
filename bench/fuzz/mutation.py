"""A custom mutator. JSON is parsed in C, without coverage, so most mutations keep it valid."""

import re
from collections.abc import Callable
from random import Random

VALUE = re.compile(rb'"(?:[^"\\\n]|\\.)*"|-?\d[\d.]*|true|false|null|\[[^][\n]*\]|\{[^{}\n]*\}')
NUMBERS = (0, -1, 1, 15, 16, 63, 64, 255, 1000, 2**31, 2**53, 2**63, -(2**63) - 1, 10**30, 10**400)
EDGE_CASES = [
    *(str(number).encode() for number in NUMBERS),
    *b"null true false [] {} [[]] [null] -0 0.5 1e308 -1e308 1e999 1e-999 NaN Infinity".split(),
    *rb'"" "\u0000" "\ud800" "\udc00\ud800" "\\ud" "\n" "\u202e" "nan" "inf" "1" "%s{}"'.split(),
    *(each.encode() for each in ('" "', '"😀"', '"İß"', "²", "٣", "\ufeff", '{"":{"":null}}')),
    b"9" * 5000,
    b'"%s"' % (b"x" * 600),
    b"[" * 63 + b"]" * 63,
    b"[" * 2000 + b"]" * 2000,
    b'{"a":' * 63 + b"1" + b"}" * 63,
]


def mutate(
    example: Callable[[Random], bytes],
    mutate_bytes: Callable[[bytes, int], bytes],
    data: bytes,
    max_bytes: int,
    seed: int,
) -> bytes:
    rng = Random(seed)
    roll = rng.random()
    if roll < 0.5 and (found := VALUE.search(data, rng.randrange(len(data) + 1))):
        value = rng.choice(EDGE_CASES if rng.random() < 0.7 else VALUE.findall(data))
        return (data[: found.start()] + value + data[found.end() :])[:max_bytes]
    if roll < 0.7:
        lines, at = data.split(b"\n"), rng.randrange(data.count(b"\n") + 1)
        lines[at : at + rng.randrange(2)] = [rng.choice(example(rng).split(b"\n"))]
        return b"\n".join(lines)[:max_bytes]
    return mutate_bytes(data, max_bytes)
