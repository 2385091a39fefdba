import pytest

HOMES = "VIRTUAL_ENV CONDA_PREFIX GOPATH GOMODCACHE CARGO_HOME GEM_HOME GEM_PATH BUNDLE_PATH GRADLE_USER_HOME PUB_CACHE"


@pytest.fixture(autouse=True)
def home(lodemap_home, tmp_path, monkeypatch, move_home, make_project):
    """Turns libraries on, for a user whose home is empty. The test installs packages by writing to it."""
    for name in ("LODEMAP_LIBRARIES", "XDG_CONFIG_HOME", *HOMES.split()):
        monkeypatch.delenv(name, raising=False)
    folder = make_project(name="home")
    move_home(folder.root)
    monkeypatch.setenv("GOROOT", str(folder.root / "sdk"))
    monkeypatch.setenv("LOCALAPPDATA", str(folder.root))
    return folder
