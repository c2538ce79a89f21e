"""The pages that grade writes, on a phone and on paper."""

import pytest

from tests.browser.lab import new_page
from tests.grading.submissions import rows, zipped
from tests.students import edited
from tests.support import twentyone

CLIPPED = """() => [...document.querySelectorAll("body, body *")]
    .filter(each => each.clientWidth && (each.scrollWidth > each.clientWidth + 1
        || each.getBoundingClientRect().right > innerWidth))
    .map(each => each.outerHTML.slice(0, 80))"""
A4_WIDTH = 718  # pixels, inside the usual margins


@pytest.mark.slow
@pytest.mark.parametrize(("width", "media"), [(390, "screen"), (A4_WIDTH, "print")])
def test_nothing_is_clipped_and_a_page_is_about_one_student(browser, tmp_path, width, media):
    wrong = edited("Bet 0 to quit.", "Bet 0 to quit <b>now</b>!") + f"# {'x' * 300}\n"
    files = {f"{'long' * 20}.py": wrong, "other.py": edited("< 17", "< 16")}
    twentyone("grade", zipped(tmp_path / "in.zip", files), "-o", tmp_path / "out")
    page = new_page(browser, viewport={"width": width, "height": 800})
    page.emulate_media(media=media)
    for name in ("class.html", rows(tmp_path / "out")["long" * 20]["feedback"]):
        page.goto((tmp_path / "out" / name).as_uri())
        assert page.evaluate(CLIPPED) == []
    assert "quit·<b>now</b>!" in page.inner_text("body")
    assert "whatever you hold. (-1)" not in page.inner_text("body")
    assert "other.py" not in page.content()
    page.context.close()
