import os
import shutil

import numpy as np
import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from support import Workflow

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

# The workers share two cores, so a thread that spins while it waits holds up the other worker.
os.environ["OMP_WAIT_POLICY"] = "passive"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a workflow run must share a worker too."""
    for item in items:
        item.add_marker(
            pytest.mark.xdist_group("demo" if "demo" in item.fixturenames else item.path.stem)
        )


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Its case-control trait, which runs every method."""
    return Workflow(tmp_path_factory.mktemp("a folder with spaces")).run().of_trait("ad")


@pytest.fixture
def browser_page():
    """A phone-sized page that lists its `requests_made` and its console's `errors`."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs the program chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 375, "height": 700}
        )
        page.requests_made, page.errors = [], []
        page.on("request", lambda request: page.requests_made.append(request.url))
        page.on(
            "console", lambda message: message.type == "error" and page.errors.append(message.text)
        )
        page.on("pageerror", page.errors.append)
        page.on("dialog", page.errors.append)
        yield page
