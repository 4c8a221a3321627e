import os
import sys
import tempfile

import pytest
from hypothesis import settings


def pytest_configure(config):
    """Before any test module is imported: no test, nor a program that it starts, may use the real store."""
    folder = tempfile.TemporaryDirectory(prefix="emp-store-")
    config.add_cleanup(folder.cleanup)
    os.environ["EMP_STORE_DIR"] = folder.name


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a test that skips there has lost something that it needs."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _keep_main_module(monkeypatch):
    """Streamlit's AppTest leaves its script as __main__, which later worker processes would import."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


# The same examples on every run, and no deadline, since a first call compiles its kernels.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
