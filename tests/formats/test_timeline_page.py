from dataclasses import replace

import pytest

from medslot.era import Era
from medslot.formats import html, timeline_page
from tests.clinical.patients import eras, eras_from, notes_of
from tests.formats.test_html import MARKUP, browser  # noqa: F401 (a fixture)

HISTORY = (
    "01-01 Start [Zestril|active plan start] [10 mg|do] [daily|f]. Once took [Zocor|stopped past].",
    "02-01 Raise [lisinopril|active plan increase] to [20 mg|do] [daily|f].",
    "05-03 Feels well.",
)


@pytest.fixture
def show(browser, tmp_path):  # noqa: F811
    """Open patients as a page. The test fails if it loads anything else or logs an error."""
    page, path, events = browser.new_page(offline=True), tmp_path / "timeline.html", []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error.message))

    def open_page(*patients):
        sections = "".join(map(timeline_page.format_patient, patients))
        path.write_text(timeline_page.format_header() + sections + html.format_footer(), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert events == [path.as_uri()]


def test_bars_show_time_and_dose_and_open_the_notes_words(show):
    page = show(eras(*HISTORY))
    first, second = (
        bar.evaluate("bar => [bar.getBBox().width, bar.getBBox().height]") for bar in page.locator("rect").all()
    )
    assert (second[0] / first[0], second[1] / first[1]) == pytest.approx((3, 2), rel=0.01)
    words = page.locator("aside:visible blockquote span")
    assert words.count() == 0
    page.locator("rect").nth(1).click()
    assert words.all_inner_texts() == ["Raise lisinopril to 20 mg daily."]
    page.locator("g").first.press("Enter")
    assert words.first.inner_text() == "Start Zestril 10 mg daily."
    page.get_by_text("earlier use").click()
    assert words.all_inner_texts() == ["Once took Zocor."]


def test_the_search_finds_a_class_and_a_note_stays_text(show):
    (note,) = notes_of(f"01-01 [Warfarin|active current] {MARKUP}", patient=MARKUP)
    page = show(eras(*HISTORY), eras_from([replace(note, id=MARKUP)]))
    page.fill("#find", "Anticoagulant")
    assert page.locator("section:visible h2").all_text_contents() == [f"Patient {MARKUP}"]
    page.locator("section:visible rect").click()
    assert page.locator("aside:visible blockquote span").text_content() == f"Warfarin {MARKUP}"
    assert page.title() == "Medication timelines"


@pytest.mark.parametrize("end", ["2024-01-31", "2024-02-02", "2024-03-01", "2031-12-31", "9999-12-31"])
def test_any_length_of_time_has_a_few_dates_on_its_axis(end):
    section = timeline_page.format_patient(
        [Era("p", "aspirin", "2024-01-31", end, None, None, None, "started", "held")]
    )
    assert 1 <= section.count('y="14"') <= 10
