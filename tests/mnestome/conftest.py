import pytest
from toolbox import Workshop


@pytest.fixture
def shop_floor(vault, tmp_path):
    return Workshop(vault, tmp_path)
