"""The web page in real Chromium: the one on PATH, or else Playwright's own."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from smolmix import translate

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def page(browser, client):
    """A page that must load nothing from elsewhere, and raise no error."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, faults, home = context.new_page(), [], str(client.base_url)
        page.on("request", lambda request: request.url.startswith((home, "blob:")) or faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(home)
        expect(page.get_by_role("tab", name="Search")).to_be_visible()
        yield page
        assert faults == []


def test_typing_translates_colours_and_copies(page):
    text = "👍 Vamos al mall <img>"
    page.keyboard.type(text)
    expect(page.locator("#english")).to_have_text(translate(text))
    expect(page.locator("#coloured [data-language=es]")).to_have_text(["Vamos", "al"])
    expect(page.locator("#legend")).to_contain_text("Spanish")
    assert page.locator("img").count() == 0
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == translate(text)


def test_the_direction_switches_to_bengali(page):
    page.keyboard.type("Where is the station?")
    page.get_by_role("combobox").select_option("bn")
    expect(page.locator("#english")).to_have_text(translate("Where is the station?", to="bn"))
    expect(page.locator("#into")).to_have_text("Bengali")


def test_a_doubtful_translation_is_marked(page):
    page.fill("#source", "mera order nahi aaya")
    expect(page.locator("#english")).to_contain_text("order")
    expect(page.locator("#notice")).to_be_empty()
    page.fill("#source", "ghrtkumri chhilkwa jhanjhri ulchaye bhinbhinahat khurchwat dhakosle")
    expect(page.locator("#notice")).to_contain_text("Low confidence")


def test_an_example_fits_a_phone_in_the_dark(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.get_by_role("button", name="Tamil").click()
    expect(page.locator("#english")).to_contain_text("internet")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")


def test_a_file_goes_up_and_comes_down(page):
    page.get_by_role("tab", name="File").click()
    page.set_input_files("[name=file]", {"name": "t.csv", "mimeType": "text/csv", "buffer": b"id,body\n1,kal aana\n"})
    page.get_by_role("button", name="Translate and download").click()
    expect(page.get_by_role("alert")).to_contain_text("id, body")
    page.fill("[name=column]", "body")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename == "t.en.csv"
    assert translate("kal aana") in download.value.path().read_text()


def test_search_by_keyboard(page):
    page.get_by_role("tab", name="Text").press("ArrowLeft")
    page.keyboard.press("Tab")
    page.keyboard.type("charged twice\n")
    expect(page.locator("#hits li").first).to_contain_text("Me cobraron")
