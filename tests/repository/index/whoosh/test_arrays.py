import io

import numpy as np
import pytest

from repository.index.whoosh.arrays import compress, read_arrays, write_arrays
from repository.index.whoosh.token_codes import read_tokens, token_arrays


@pytest.mark.parametrize("is_delta", [False, True])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.uint32])
@pytest.mark.parametrize("size", [0, 64, 1000])
def test_any_slice_of_a_compressed_array_comes_back(size, dtype, is_delta):
    random = np.random.default_rng(size)
    array, file = random.integers(np.iinfo(dtype).max, size=size, dtype=dtype, endpoint=True), io.BytesIO()
    write_arrays(file, {"long": compress(array, 64, is_delta=is_delta)}, {})
    stored = read_arrays(memoryview(file.getvalue()))[1]["long"]
    spans = [(0, size // 2), (size // 2, size), *np.sort(random.integers(size + 1, size=(30, 2))).tolist()]
    for start, end in spans:
        assert stored[start:end].tolist() == array[start:end].tolist()
    for some in spans, spans[-2:]:
        assert stored.spans(*np.array(some).T).tolist() == [item for start, end in some for item in array[start:end]]


@pytest.mark.parametrize("distinct_senses", [1, 50, 200_000, 5_000_000])
def test_any_tokens_come_back_however_many_are_rare(distinct_senses):
    random = np.random.default_rng(0)
    senses = random.integers(distinct_senses, size=150_000, dtype=np.uint32)
    flags = random.choice(np.array([0, 1, 20, 1023], np.uint16), len(senses))
    wanted = random.integers(len(senses), size=50_000)
    found = read_tokens(token_arrays(senses, flags), wanted)
    assert [each.tolist() for each in found] == [senses[wanted].tolist(), flags[wanted].tolist()]
