import shutil

import pytest

from medslot.formats.jsonl import read_documents
from medslot.web.review import review_app
from tests.web.notes import TEXT, TOKEN, predicted, session_of

RIGHT = [
    ("warfarin", "held", "plan", None, []),
    ("senna", "active", "plan", None, ["5 mg", "daily"]),
    ("Zorbex", "active", "plan", "start", ["20 mg"]),
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "reviewed.jsonl"


@pytest.fixture
def show(started, browser, out):
    """Open a review. The test fails if the page loads anything from elsewhere or raises an error."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("pageerror", lambda error: faults.append(error.message))

    def open_page(*documents):
        url = str(started(review_app(session_of(out, *documents), TOKEN, {})).base_url)
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        page.goto(f"{url}/#{TOKEN}")
        page.wait_for_selector(".card")
        return page

    yield open_page
    page.close()
    assert faults == []


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def saved(page, out):
    page.wait_for_selector("body:not([aria-busy])")
    return [
        [(m.name.text, m.status, m.when, m.action, [s.text for _, s in m.attributes()]) for m in document.medications]
        for document in read_documents(out)
    ]


def drag_over(page, words):
    page.wait_for_selector("body:not([aria-busy])")
    left, right, middle = page.evaluate(
        """words => {
            const node = [...document.querySelectorAll("#text *")].find(e => e.textContent.includes(words)).firstChild;
            const range = new Range(), at = node.data.indexOf(words);
            range.setStart(node, at);
            range.setEnd(node, at + words.length);
            const box = range.getBoundingClientRect();
            return [box.left, box.right, box.top + box.height / 2];
        }""",
        words,
    )
    page.mouse.move(left + 6, middle)
    page.mouse.down()
    page.mouse.move(right - 8, middle)
    page.mouse.up()


def test_a_note_is_corrected_by_keyboard_alone(show, out):
    page = show()
    press(page, "s PageDown" + " ArrowRight" * 7 + " ArrowDown m")
    press(page, "PageDown ArrowRight 1 a ArrowRight Shift+ArrowRight 2 Enter")
    assert saved(page, out) == [RIGHT]
    assert page.inner_text("h2") == "b"
    assert "1 of 2 accepted" in page.inner_text("#progress")


def test_a_note_is_corrected_by_mouse_alone(show, out):
    page = show()
    page.get_by_role("button", name="held").click()
    page.wait_for_selector(".status.held")
    page.drag_and_drop(".chip.dose", ".card:has-text('senna')")
    drag_over(page, "Zorbex")
    page.click("#tools button.name")
    page.wait_for_selector(".chosen:has-text('Zorbex')")
    page.get_by_role("button", name="start", exact=True).click()
    drag_over(page, "20 mg")
    page.click("#tools button.dose")
    page.get_by_role("button", name="Accept note").click()
    assert saved(page, out) == [RIGHT]


def test_removing_and_accepting_can_be_undone_and_a_reload_loses_nothing(show, out):
    page = show()
    page.click(".chip.dose")
    press(page, "Delete")
    assert [mention[4] for mention in saved(page, out)[0]] == [[], ["daily"]]
    press(page, "Escape Delete Enter")
    assert [mention[0] for mention in saved(page, out)[0]] == ["senna"]
    press(page, "u Control+z u")
    assert saved(page, out) == []
    press(page, "t")
    assert saved(page, out)[0][0][2] == "past"
    page.reload()
    assert page.inner_text(".chosen .title small") == "past"
    page.get_by_role("button", name="Discard my changes").click()
    assert saved(page, out) == []


def test_a_role_changes_the_regimen_that_is_read(show, out):
    page = show()
    assert "5 mg" in page.inner_text(".chosen .step")
    page.click(".chip.dose")
    page.get_by_role("button", name="old").click()
    saved(page, out)
    assert "5 mg" not in "".join(page.locator(".step").all_inner_texts())
    assert next(read_documents(out)).medications[0].dose[0].role == "old"


def test_a_change_that_could_not_be_saved_is_not_shown_as_made(show, out):
    page = show()
    out.write_text("\n")
    press(page, "s")
    assert "Something else has changed" in page.inner_text("#problem:visible")
    assert page.inner_text(".chosen .status") == "active"


def test_markup_in_a_note_or_an_id_stays_text(show):
    markup = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"
    page = show(predicted(markup, markup + TEXT))
    assert (page.text_content("#text"), page.text_content("h2")) == (markup + TEXT, markup)
    assert (page.title(), page.locator("img").count()) == ("medslot review", 0)
