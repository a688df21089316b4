"""The calculator in a real browser. SNPLEARN_SCREENSHOTS names a folder to keep pictures in."""

import os
import re
import subprocess
import sys

import pytest

from snplearn.family.page import create_app
from support import DEFAULTS

EXAMPLE = {
    "father": ("yes", "64"),
    "mother": ("yes", "85"),
    "fathers_father": ("yes", "82"),
    "fathers_mother": ("no", "75"),
    "mothers_father": ("no", "79"),
    "mothers_mother": ("yes", "67"),
}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    command = [
        sys.executable,
        "-m",
        "snplearn",
        "family-risk",
        "--serve",
        "--port",
        "0",
        "--other-causes",
        "0",
    ]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()
        assert (server.stdout.read(), list(folder.iterdir())) == ("", []), "it must keep nothing"


@pytest.fixture
def page(browser_page, address, request):
    browser_page.goto(address)
    yield browser_page
    if folder := os.environ.get("SNPLEARN_SCREENSHOTS"):
        browser_page.screenshot(path=f"{folder}/{request.node.originalname}.png", full_page=True)
    assert browser_page.errors == []
    assert all(url.startswith((address, "data:")) for url in browser_page.requests_made)
    assert browser_page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert browser_page.context.cookies() == []


def test_the_papers_family_with_a_sibling(page):
    assert "not a clinical test" in page.inner_text(".notice")
    page.get_by_label("Your age").fill("45")
    for name, (affected, age) in EXAMPLE.items():
        page.select_option(f"#{name}_affected", affected)
        page.fill(f"#{name}_age", age)
    page.get_by_role("button", name="Add a brother or sister").click()
    page.select_option("#sibling1_affected", "yes")
    page.fill("#sibling1_age", "70")
    page.select_option("#you_tbi", "none")
    page.get_by_role("button", name="Estimate my risk").click()
    result = page.inner_text("#result")
    assert "no APOE e4 is 21%, of one copy 55%, and of two copies 25%" in result
    assert "by age 85 is 47%" in result
    assert page.evaluate("document.querySelector('#result img').naturalWidth") > 0


def test_the_keyboard_alone_will_do(page):
    keys = page.keyboard
    keys.press("Tab")
    keys.type("80")
    keys.press("Tab")
    keys.type("e3/e4")
    keys.press("Shift+Tab")
    keys.press("Enter")
    assert "of one copy 100%" in page.inner_text("#result")
    page.wait_for_selector("#result:focus")


@pytest.mark.parametrize(
    ("field", "entry", "message"),
    [
        ("you_age", "", "You: enter an age"),
        ("you_age", "450", "You: '450' is not an age from 0 to 120"),
        ("father_age", "70", "Father: say whether"),
        (
            "mother_age",
            '"><img src=x onerror=alert(1)>',
            "Mother: '\"><img src=x onerror=alert(1)>' is not an age",
        ),
    ],
)
def test_wrong_entries_are_named_and_stay_text(page, field, entry, message):
    page.fill("#you_age", "50")
    page.fill(f"#{field}", entry)
    page.click("#estimate")
    assert message in page.get_by_role("alert").inner_text()
    page.wait_for_selector("[aria-invalid]:focus")
    assert page.input_value(f"#{field}") == entry
    assert page.locator("img, #result").count() == 0


def test_other_hosts_and_oversized_forms_are_refused():
    client = create_app(DEFAULTS.family_risk).test_client()
    assert client.get("/").headers["Cache-Control"] == "no-store"
    assert client.get("/", headers={"Host": "elsewhere.invalid"}).status_code == 400
    assert client.post("/", data={"you_age": "9" * 100_000}).status_code == 413
    assert "is not one of" in client.post("/", data={"you_age": "50", "you_race": "<b>"}).text
