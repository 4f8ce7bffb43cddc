"""Strategies that damage a good file."""

import json

from hypothesis import strategies as st

_WRONG = [None, True, -1, 0, 1.5, 10**30, 1e300, float("nan"), "", "x\n", [], [[]], [1], {}, [None]]


@st.composite
def damaged_bytes(draw, good):
    """Cut short, or with a few bytes changed."""
    places = st.integers(0, len(good) - 1)
    if draw(st.booleans()):
        return good[: draw(places)]
    content = bytearray(good)
    for place in draw(st.lists(places, min_size=1, max_size=4)):
        content[place] = draw(st.integers(0, 255))
    return bytes(content)


@st.composite
def damaged_json(draw, good):
    """Mostly still JSON, but with one value removed or of the wrong kind."""
    if draw(st.integers(0, 4)) == 4:
        return draw(damaged_bytes(good))
    record = json.loads(good)
    holder, key = draw(st.sampled_from(list(slots(record))))
    if draw(st.integers(0, 4)) == 4:
        del holder[key]
    else:
        holder[key] = draw(st.sampled_from(_WRONG))
    return json.dumps(record).encode()


def slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 3)):
            yield value, key
            yield from slots(value[key])
