import pytest

from tests.repository.cluster import unused_index


@pytest.fixture
def index():
    with unused_index() as name:
        yield name
