import json

import msgspec
from hypothesis import example, given
from hypothesis import strategies as st

from companion.table.screens.changes import changes
from tests.stress.served import changed

LONG = "x" * 500
names = st.sampled_from(["a", "b", '"', "é"])
values = st.recursive(
    st.sampled_from([None, True, 1, 0, "", "[", LONG]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner),
    max_leaves=8,
)
objects = st.dictionaries(names, values)


def between(old, new):
    return json.loads(b"[%b]" % changes(msgspec.json.encode(old), msgspec.json.encode(new))[1:])


@given(objects, objects)
@example({"a": [LONG, 1, 2]}, {"a": [LONG, 1]})
@example({"a": {"a": LONG, "b": 1}}, {"a": {"a": LONG, "b": True}})
@example({"a": {"a": LONG, "b": None}}, {"a": {"a": LONG}})
def test_the_changes_turn_the_old_value_into_the_new(old, new):
    assert json.dumps(changed(old, between(old, new)), sort_keys=True) == json.dumps(new, sort_keys=True)


def test_what_is_long_and_unchanged_is_left_out():
    old = {"game": {"players": [LONG, 1], "gone": 0}}
    assert between(old, {"game": {"players": [LONG, 2]}}) == [[["game", "players", 1], 2], [["game", "gone"]]]
