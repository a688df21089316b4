"""The calculator in a real browser. SNPLEARN_SCREENSHOTS names a folder to keep pictures in."""

import os
import re
import subprocess
import sys
from datetime import date

import pytest

import test_family
from snplearn.family.form import ADDED
from snplearn.family.page import create_app
from support import DEFAULTS, changed
from test_family import risk_of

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


def settled(page):
    page.wait_for_selector("#result:not([aria-busy])")
    return page.inner_text("#result")


def risk(page):
    return int(re.search(r"is (\d+) in 100", settled(page))[1])


def enter(page, name, affected, age):
    page.select_option(f"#{name}_affected", affected)
    page.fill(f"#{name}_age", age)


def test_the_papers_family_gives_what_the_command_does(page):
    assert "not a clinical test" in page.inner_text(".notice")
    assert "Enter your age" in settled(page)
    page.get_by_label("Your age").fill("45")
    for name, answers in EXAMPLE.items():
        enter(page, name, *answers)
    assert risk(page) == round(risk_of(test_family.EXAMPLE, settings=test_family.CERTAIN))
    order = ["For all people of your age it is", "next 10 years", "What moved it", "APOE is a gene"]
    assert sorted(order, key=settled(page).index) == order


def test_the_estimate_follows_every_edit(page):
    page.fill("#you_age", "60")
    alone = risk(page)
    for number, kind in enumerate(ADDED, 1):
        before = risk(page)
        page.click(f"[data-kind={kind}]")
        enter(page, f"{kind}1", "yes", "66")
        assert risk(page) > before
        assert page.locator("#family .yes").count() == number
    assert page.get_by_label("Age when it began").count() == len(ADDED)
    before = risk(page)
    page.select_option("#father_apoe", "e4/e4")
    assert risk(page) > before
    page.select_option("#father_apoe", "")
    for _ in ADDED:
        page.get_by_role("button", name="Remove").first.click()
    page.select_option("#you_race", label="Other or mixed")
    assert risk(page) == alone


def test_an_old_estimate_never_stays(page):
    page.fill("#you_age", "60")
    risk(page)
    page.route("**/estimate", lambda route: None)
    page.fill("#you_age", "70")
    assert "in 100" not in page.inner_text("body")


def test_back_and_reload_keep_the_answers_out_of_the_address(page, address):
    page.fill("#you_age", "60")
    page.click("[data-kind=sibling]")
    enter(page, "sibling1", "yes", "70")
    page.click("#estimate")
    shown = settled(page)
    page.goto("data:,elsewhere")
    for returning in (page.go_back, page.reload):
        returning()
        page.wait_for_selector("#headline")
        assert (settled(page), page.input_value("#sibling1_age"), page.url) == (
            shown,
            "70",
            address,
        )
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    page.click("#clear")
    page.reload()
    assert (page.input_value("#you_age"), page.locator("#added *").count()) == ("", 0)


def test_every_mistake_is_shown_at_once_and_stays_text(page):
    page.fill("#you_age", '"><img src=x onerror=alert(1)>')
    wrong = {
        "father": ("no", "8"),
        "mother": ("yes", ""),
        "fathers_father": ("yes", "6"),
        "mothers_mother": ("yes", "-9"),
    }
    for name, answers in wrong.items():
        enter(page, name, *answers)
    page.click("#estimate")
    page.wait_for_selector("#you_age[aria-invalid]:focus")
    assert page.locator(".error").count() == 5
    assert "the age when it began" in page.inner_text("#mother_age_error")
    assert "Check the answers for: You; Father; Mother" in settled(page)
    assert page.locator("img, #headline").count() == 0
    page.click("#clear")
    page.fill("#you_age", "50")
    page.select_option("#you_apoe", "e4/e4")
    page.select_option("#mother_apoe", "e3/e3")
    settled(page)
    assert page.locator("[id$=apoe_error]").count() == 2


def test_the_keyboard_alone_will_do(page):
    for text in ("80", "Female", "e3/e4"):
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    page.focus("#you_age")
    page.keyboard.press("Enter")
    page.wait_for_selector("#result:focus")
    assert re.search(
        r"by age 90 is.*all women of your age.*Adding APOE e3/e4", settled(page), re.DOTALL
    )


def test_the_printout_is_dated_and_has_the_answers_but_no_form(page):
    page.fill("#you_age", "60")
    enter(page, "mother", "yes", "72")
    settled(page)
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    for words in (
        "not a clinical test",
        "Mother: Alzheimer's from age 72",
        f"{date.today():%B %Y}",
    ):
        assert words in printed
    assert page.locator("input:visible, button:visible").count() == 0
    assert page.locator("svg:visible").count() == 2
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1


def test_other_hosts_and_oversized_forms_are_refused():
    client = create_app(DEFAULTS.family_risk).test_client()
    assert client.get("/").headers["Cache-Control"] == "no-store"
    assert client.get("/", headers={"Host": "elsewhere.invalid"}).status_code == 400
    assert client.post("/estimate", data={"you_age": "9" * 100_000}).status_code == 413
    assert list(
        client.post("/estimate", data={"you_age": "50", "you_race": "<b>"}).json["errors"]
    ) == ["you_race"]


def test_paper_mode_has_a_page_too():
    client = create_app(changed(DEFAULTS.family_risk, mode="paper")).test_client()
    assert (
        "<strong>17 in 100</strong>"
        in client.post("/estimate", data={"you_age": "50"}).json["result"]
    )
