"""Fixtures that every end-to-end test shares."""

import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "servers"))

from program import Regbot  # noqa: E402


@pytest.fixture
def regbot(tmp_path: Path) -> Regbot:
    """The built program, in an empty folder with an empty configuration."""
    return Regbot(tmp_path)


@pytest.fixture(scope="session")
def corpus() -> Path:
    """Real data, which lies beside the checkout when it is there at all."""
    folder = TESTS.parent.parent / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("../shared/corpus is absent")
    return folder
