import pytest

from .acting import User, write_discs


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Stands for the user's own rimline folder, which no test may touch."""
    monkeypatch.setenv("RIMLINE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def image(tmp_path):
    return write_discs(tmp_path / "disc.tif")


@pytest.fixture
def volume(tmp_path):
    return write_discs(tmp_path / "discs.tif", slices=21)


@pytest.fixture
def user(image):
    return User(image)
