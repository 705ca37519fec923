"""A collection of each kind, and the real model."""

import os
import shutil

import pytest

from search.embeddings.models import DEFAULT_MODEL, model_folder
from tests.repository.test_contract import collection  # noqa: F401


@pytest.fixture
def model():
    if not os.environ.get("ALPHACUT_TEST_MODEL"):
        pytest.skip("ALPHACUT_TEST_MODEL allows the download")
    return model_folder(DEFAULT_MODEL)


@pytest.fixture
def model_copy(model, tmp_path):
    return shutil.copytree(model, tmp_path / "model")
