import json

from hypothesis import given, settings
from hypothesis import strategies as st

from rooms.relay.rules import compact, merge, overwrite

KEYS = st.sampled_from(["a", "b", "", '"', "é"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["[", "{}", ",", " x "]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)
OBJECTS = st.dictionaries(KEYS, VALUES)


def text(value):
    return compact(json.dumps(value, indent=1).encode())


def merged(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: merged(old.get(key), value) for key, value in new.items()}
    return old + new if isinstance(old, list) and isinstance(new, list) else new


@settings(derandomize=True, database=None, deadline=None)
@given(OBJECTS, OBJECTS)
def test_changing_the_text_equals_changing_the_values(old, new):
    assert json.loads(merge(text(old), text(new))) == merged(old, new)
    assert json.loads(overwrite(text(old), text(new))) == old | new


def test_numbers_stay_as_they_were_written():
    data = b'{"a":{"big":12345678901234567890123,"exact":0.10}}'
    assert merge(data, b'{"a":{"c":1e999}}') == data[:-2] + b',"c":1e999}}'
