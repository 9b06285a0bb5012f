import json

from hypothesis import given, settings
from hypothesis import strategies as st

from rooms.jsontext import depth

TRICKY = st.text('[]{}"\\x', max_size=6)
VALUES = st.recursive(TRICKY, lambda inner: st.lists(inner) | st.dictionaries(TRICKY, inner))


def true_depth(value):
    if isinstance(value, str):
        return 0
    return 1 + max(map(true_depth, value.values() if isinstance(value, dict) else value), default=0)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(VALUES)
def test_brackets_inside_strings_do_not_count(value):
    assert depth(json.dumps(value).encode()) == true_depth(value)
