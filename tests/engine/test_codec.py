import collections
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.agent import codec


def across(value):
    return codec.decode(*codec.encode(value, lambda other: type(other).__name__), str)


KEYS = st.none() | st.booleans() | st.integers() | st.text() | st.binary()
VALUES = st.recursive(
    KEYS | st.floats() | st.complex_numbers(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(KEYS, inner),
    max_leaves=20,
)
KINDS = ["array", "scalar", "ref", "dict", "objects", "int", "complex", "bytes", "series"]
KINDS += ["frame", "tuple", "set", "frozenset"]
ATOMS = st.sampled_from(["<f8", "|O", "<U1", "|V8", "<M8[s]", None, 0, 1, 8, -1, 10**18, 0.5])
STRUCTURES = st.recursive(
    ATOMS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KINDS), inner, min_size=1, max_size=1)
    ),
)


@given(VALUES)
def test_data_comes_back_the_same(value):
    assert repr(across(value)) == repr(value)


@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_come_back_the_same_and_writable(array):
    copy = across(array)
    assert (copy.dtype, copy.shape, copy.tobytes()) == (array.dtype, array.shape, array.tobytes())
    assert copy.flags.writeable


@settings(max_examples=500)
@given(STRUCTURES.map(lambda node: json.dumps(node).encode()) | st.binary(), st.binary(max_size=24))
def test_any_bytes_decode_or_give_a_codec_error(structure, data):
    try:
        value = codec.decode(structure, data, lambda reference: None)
    except codec.CodecError as error:
        assert str(error)
    else:
        assert codec.encode(value, lambda other: pytest.fail(f"{other!r} is not data"))


def test_tables_keep_their_labels():
    frame = pd.DataFrame({"a": [1, 2], "b": ["x", "y"], 3: [0.5, np.nan]}, index=[7, 9])
    pd.testing.assert_frame_equal(across(frame), frame)
    pd.testing.assert_series_equal(across(frame.a), frame.a)


def test_subclasses_lose_their_behaviour():
    point = collections.namedtuple("Point", "x y")(1, collections.Counter("aa"))
    assert repr(across(point)) == "(1, {'a': 2})"
    assert across([object(), np.array([len, 1])])[1].tolist() == ["builtin_function_or_method", 1]


@pytest.mark.parametrize(
    "structure",
    [
        '{"array": ["|O", [1]]}',
        '{"array": ["<f8", [1000000000000, 0]]}',
        '{"array": ["<f8", [2]]}',
        '{"array": ["<U2", [1]]}',
        "[" * 60 + "]" * 60,
        "[" * 10**5,
    ],
)
def test_dangerous_structures_are_refused(structure):
    with pytest.raises(codec.CodecError):
        codec.decode(structure.encode(), b"\xff" * 8, str)
