import json
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """Values that were each computed in two independent ways, outside this project."""
    return json.loads((Path(__file__).parent / "data" / "reference.json").read_text())
