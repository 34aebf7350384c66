import contextlib
import gc
import os

import hypothesis
import pytest

from gitops_gen.errors import HostError
from gitops_gen.review import schemas
from gitops_gen.review.rig import Rig
from support import network, platforms, servers
from support.repo import Repo

# Every run tries the same examples, and remembers none. Rendering takes too long for Hypothesis's timers.
hypothesis.settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite tests/golden from what is rendered now")


def pytest_configure(config):
    # No test may depend on the developer's git identity or settings, or reach their clusters.
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1", KUBECONFIG=os.devnull, COLUMNS="200")
    gc.set_threshold(100_000)  # as the command does
    platforms.skip_what_cannot_be_installed()
    if network.is_isolated():
        network.bring_up()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI") and platforms.REASON not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"skipped, which under CI is a failure: {report.longrepr}"
    return report


@pytest.hookimpl(tryfirst=True)  # before -m selects by mark
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("server"):  # by hand, so it may run verify in a child process
            platforms.skip_unless_verify_runs(item)
        if any(map(item.get_closest_marker, ("charts", "controllers", "machines"))) or servers.is_needed_by(item):
            item.add_marker("server")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """The guard is no fixture, because it must also cover the fixtures of a module or a session."""
    with contextlib.nullcontext() if item.get_closest_marker("server") else servers.forbidden():
        return (yield)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """A test marked `isolated` runs in a pytest of its own, in new network and mount namespaces."""
    marker = item.get_closest_marker("isolated")
    if marker and not network.is_isolated():
        item.fixturenames = []  # its fixtures belong in there, too
        item.runtest = lambda: network.run_isolated(item, marker.args)


@pytest.fixture
def new(tmp_path, monkeypatch):
    """`new(text, *flags)` creates a repository: from the starter, or from these keys of cluster.yaml."""
    monkeypatch.chdir(tmp_path)
    return lambda text=None, *flags, **options: Repo.create(tmp_path, text, *flags, **options)


@pytest.fixture(scope="session")
def crds():
    try:
        return schemas.available_crds() or schemas.pull()
    except HostError as error:
        pytest.skip(f"no CRDs: {error.problems[0].message}; set GITOPS_GEN_CRDS")


@pytest.fixture
def rig():
    with Rig() as started:
        yield started
