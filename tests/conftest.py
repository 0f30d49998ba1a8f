"""Settings and fixtures for the whole suite."""

import os
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


MARKERS = {
    "long": "only the long tests run it",
    "sweep(n)": "the long tests run all its rows, and the others each nth",
    "slow(n)": "`-m slow` runs it, as CI does. The usual tests run each nth of its rows, if n is given",
}


def pytest_configure(config):
    for name, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


def pytest_collection_modifyitems(config, items):
    """LINREG_WHOLE=1 asks for the long tests, which leave nothing out."""
    rows = Counter()

    def is_picked(item, name):
        if not (marker := item.get_closest_marker(name)):
            return True
        rows[item.function, name] += 1
        return bool(marker.args) and rows[item.function, name] % marker.args[0] == 1

    def is_kept(item):
        is_short = is_picked(item, "long") and is_picked(item, "sweep")
        if config.args_source == pytest.Config.ArgsSource.ARGS:  # its file was named
            return is_short
        return is_short and is_picked(item, "slow") != (config.option.markexpr == "slow")

    if not os.environ.get("LINREG_WHOLE"):
        kept = {item: is_kept(item) for item in items}
        config.hook.pytest_deselected(items=[item for item in items if not kept[item]])
        items[:] = filter(kept.get, items)


@pytest.fixture(scope="session", autouse=True)
def fixed_secret(tmp_path_factory):
    """A class gets the same cases in every run of the tests, and the user's own secret is left alone."""
    state = tmp_path_factory.mktemp("state")
    (state / "linreg").mkdir()
    (state / "linreg/secret").write_text("made up")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(state))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder beside the checkout that holds the lecture notes and the NIST and course data."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the notes and public data sets are not in ../shared")
    return folder
