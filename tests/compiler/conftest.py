import os
from pathlib import Path

import pytest


@pytest.fixture
def installed():
    """The packages that .ci/tools/indexers.sh installs."""
    return Path(os.environ["LODEMAP_CI_TOOLS"], "indexers", "node_modules")


@pytest.fixture
def callers():
    """The place and the evidence of each sure caller."""
    return lambda project, symbol: [f"{r.path}:{r.line} {r.via}" for r in project.api.callers(symbol).results]
