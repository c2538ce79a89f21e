import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from scripts.pyodide_release import LOCK
from tests.browser import offline_runtime
from tests.browser.conftest import need
from tests.browser.lab import KERNEL_IS_READY, command, press, rewrite_cell, run_all
from tests.browser.static_host import serving
from tests.course.test_own import ANSWER, IMPORTS, SET
from tests.grading.submissions import notebook
from tests.grading.test_homework import TIES_LOSE, filled, hand_out
from tests.support import ROOT

pytestmark = pytest.mark.slow

PYODIDE_WAIT = 180_000  # milliseconds. Pyodide is slow to start on a busy machine

OLD_SITES_FIRST_CELL = """%pip install -q ipywidgets numpy tqdm
%pip install -q --no-deps twentyone-widget"""
LOG_EACH_QUESTION = """() => {
    const PlainChannel = Object.getPrototypeOf(BroadcastChannel);
    window.listener = new PlainChannel("/sw-api.v1");
    listener.onmessage = ({ data }) => data.pathname?.includes("stdin") && console.log("?");
}"""
NEWER = "The site has a newer version of this lesson"
ENDLESS = """def card_value(card):
    while True:
        try:
            while True: pass
        except:
            pass
check(card_value)"""
CARD_VALUE = """def card_value(card):
    return {{"Ace": {}}}.get(card.rank) or int(card.rank if card.rank.isdigit() else 10)
check(card_value)"""


def make_site(*arguments, project=ROOT):
    build = [sys.executable, "-m", "scripts.build_site", *arguments]
    return subprocess.run(build, cwd=project, capture_output=True, text=True)


def publish(*arguments, project=ROOT):
    done = make_site(*arguments, project=project)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def release(browser, tmp_path_factory):
    need(shutil.which("npm"), "no npm on the PATH, to fetch Pyodide with")
    return offline_runtime.release_in(tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def built(release, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    assert "does not contain matplotlib, so the charts" in publish(site, "--pyodide", release)
    return site


@pytest.fixture
def site(built, tmp_path):
    return shutil.copytree(built, tmp_path / "host" / "class")


@pytest.fixture
def host(browser, site):
    with serving(site.parent) as host:
        yield host
        for context in browser.contexts:
            context.close()


def open_lesson(page, host, name):
    page.goto(f"{host.url}/class/lab/index.html?path={name}")
    wait_for(page, name)


def wait_for(page, name):
    is_open = "name => window.jupyterapp?.shell.currentWidget?.context?.path === name"
    page.wait_for_function(is_open, arg=name)
    page.wait_for_function(KERNEL_IS_READY, timeout=PYODIDE_WAIT)


def start(page, code):
    """Run code in the first code cell, and leave it running."""
    page.evaluate(
        """code => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = notebook.widgets.findIndex(c => c.model.type === "code");
            notebook.activeCell.model.sharedModel.setSource(code);
            jupyterapp.commands.execute("notebook:run-cell");
        }""",
        code,
    )


def outputs(page):
    return page.locator(".jp-OutputArea:visible").first


def test_a_lesson_works_in_the_browser_alone_and_survives_a_reload(browser, host):
    page = host.new_page(browser)
    open_lesson(page, host, "02_values.ipynb")
    run_all(page)
    expect(page.get_by_text("○ Not attempted")).to_have_count(4, timeout=PYODIDE_WAIT)

    rewrite_cell(page, "def card_value", CARD_VALUE.format(11))
    expect(page.locator(".t21-fail")).to_contain_text("an ace always counts 11")
    rewrite_cell(page, "def card_value", ENDLESS)
    expect(page.locator(".t21-fail")).to_contain_text("ran for too long")
    rewrite_cell(page, "def card_value", CARD_VALUE.format(1))
    expect(page.locator(".t21-pass")).to_contain_text("card_value is right")

    rewrite_cell(page, "play(9", "play(9, using=[card_value])")
    expect(page.locator(".t21-bench:visible")).to_contain_text("Built in: hand_value")
    page.get_by_role("button", name="Deal").click()
    page.get_by_role("checkbox", name="Coach").check()
    expect(page.locator(".t21-notes:visible")).to_contain_text("The better move is")
    page.get_by_role("button", name="Stand").click()
    expect(page.locator(".t21-status:visible").last).to_contain_text("You lose $10.")
    stepper = page.locator(".t21-steps").first
    stepper.get_by_role("button", name="Next").click()
    expect(stepper.locator(".t21-status")).to_contain_text("Step 2 of")

    command(page, "docmanager:save")
    page.reload()
    expect(page.get_by_text("card.rank.isdigit()")).to_be_visible()
    expect(page.get_by_text(NEWER)).to_be_hidden()


def test_the_root_opens_lesson_00_and_work_downloaded_there_runs_on_a_laptop(browser, host):
    page = host.new_page(browser, viewport={"width": 400, "height": 800})
    page.goto(f"{host.url}/class/")
    wait_for(page, "00_play.ipynb")
    expect(page.locator(".jp-DirListing")).to_be_hidden()
    assert "Twenty-one" in page.title()
    expect(page.get_by_text("Your work is kept only in this browser")).to_be_visible()
    expect(page.get_by_text("input() cannot work here")).to_be_hidden()

    start(page, "from twentyone_widget import play\nprint('mine', 6 * 7)")
    expect(outputs(page)).to_contain_text("mine 42")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download this notebook").click()
    assert download.value.suggested_filename == "00_play.ipynb"
    notebook = NotebookClient(nbformat.read(download.value.path(), as_version=4)).execute()
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    assert first.outputs[0].text == "mine 42\n"


@pytest.mark.parametrize(
    ("kernel", "opening"),
    [("conda-env-school-py", []), ("python", [OLD_SITES_FIRST_CELL])],
)
def test_a_notebook_from_elsewhere_runs_as_it_is(kernel, opening, browser, host, tmp_path):
    cells = [*opening, "from twentyone_widget import play\nplay(9)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": kernel, "display_name": "Python"}
    nbformat.write(notebook, tmp_path / "mine.ipynb")

    page = host.new_page(browser)
    page.goto(f"{host.url}/class/lab/index.html")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload Files").click()
    chooser.value.set_files(tmp_path / "mine.ipynb")
    page.locator(".jp-DirListing-item", has_text="mine.ipynb").dblclick()
    wait_for(page, "mine.ipynb")
    run_all(page)
    page.get_by_role("button", name="Deal").click()
    expect(page.get_by_role("button", name="Stand")).to_be_enabled()


def test_a_republish_reaches_a_warm_cache_and_keeps_saved_work(
    browser, host, site, release, tmp_path
):
    page = host.new_page(browser)
    open_lesson(page, host, "02_values.ipynb")
    page.evaluate("jupyterapp.serviceManager.contents.get('03_decisions.ipynb', {content: true})")
    start(page, "import twentyone_widget\nprint('my', 'work')")
    expect(outputs(page)).to_contain_text("my work")
    command(page, "docmanager:save")
    page.goto("about:blank")

    fork = tmp_path / "fork"
    for folder in ("notebooks", "scripts", "twentyone_widget"):
        shutil.copytree(ROOT / folder, fork / folder)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, fork)
    for name in ("02_values.ipynb", "03_decisions.ipynb"):
        lesson = nbformat.read(fork / "notebooks" / name, as_version=4)
        lesson.cells[0].source += f"\n\nNew in {name[:2]}."
        nbformat.write(lesson, fork / "notebooks" / name)
    with (fork / "twentyone_widget" / "__init__.py").open("a") as package:
        package.write("TERM = 'spring'\n")
    shutil.rmtree(site)
    publish(site, "--pyodide", release.with_name("package"), project=fork)

    host.asked_for.clear()
    open_lesson(page, host, "02_values.ipynb")
    assert "/class/lab/index.html" in host.asked_for
    assert "/class/build/lab/bundle.js" not in host.asked_for, "the cache is not warm"
    expect(outputs(page)).to_contain_text("my work")
    expect(page.get_by_text(NEWER)).to_be_visible()

    page.get_by_role("button", name="Open the new version").click()
    expect(page.locator("p", has_text="New in 02.")).to_be_visible()
    expect(page.get_by_text(NEWER)).to_be_hidden()
    page.wait_for_function(KERNEL_IS_READY, timeout=PYODIDE_WAIT)
    start(page, "import twentyone_widget\nprint(twentyone_widget.TERM)")
    expect(outputs(page)).to_contain_text("spring")
    command(page, "docmanager:save")
    command(page, "application:close")

    command(page, "docmanager:open", path="02_values.ipynb")
    expect(outputs(page)).to_contain_text("my work")
    page.get_by_role("button", name="Open the new version").click()
    expect(outputs(page)).to_contain_text("spring")

    command(page, "docmanager:open", path="03_decisions.ipynb")
    expect(page.locator("p", has_text="New in 03.")).to_be_visible()


def test_input_waits_for_typing_though_the_browser_stops_the_service_worker(browser, host):
    page = host.new_page(browser)
    open_lesson(page, host, "05_input.ipynb")
    start(page, "print([input('Bet? '), input(prompt='Card? '), input(), input(4)])")
    box = page.locator("input.jp-Stdin-input")

    def answer(prompt, text):
        expect(page.locator(".jp-Stdin-prompt")).to_have_text([prompt])
        box.fill(text)
        box.press("Enter")

    answer("Bet?", "10")
    expect(page.locator(".jp-Stdin-prompt")).to_have_text(["Card?"])
    page.evaluate(LOG_EACH_QUESTION)
    devtools = page.context.new_cdp_session(page)
    devtools.send("ServiceWorker.enable")
    for _ in range(2):  # Chromium itself repeats the question once
        with page.expect_console_message(lambda message: message.text == "?"):
            devtools.send("ServiceWorker.stopAllWorkers")
    answer("Card?", "y")
    answer("", "")
    answer("4", "né")
    expect(outputs(page)).to_contain_text("['10', 'y', '', 'né']")


def test_input_gives_its_reason_over_plain_http(browser, host):
    page = host.new_page(browser)
    page.goto("http://school.test/class/")  # the proxy answers for any name
    wait_for(page, "00_play.ipynb")
    expect(page.get_by_text("input() cannot work here")).to_be_visible()
    start(page, "int(input('Bet? '))")
    expect(outputs(page)).to_contain_text("The page needs an address that begins with https")


def test_matplotlib_is_fetched_only_for_a_chart(browser, host, site, release):
    lock = json.loads((site / "pyodide" / LOCK).read_text())
    entry = json.loads((release.with_name("package") / LOCK).read_text())["packages"]["matplotlib"]
    lock["packages"]["matplotlib"] = entry | {"depends": []}
    (site / "pyodide" / LOCK).write_text(json.dumps(lock))
    wheel = f"/class/pyodide/{entry['file_name']}"

    page = host.new_page(browser)
    open_lesson(page, host, "09_strategy.ipynb")
    start(page, "from twentyone_widget import expected_value, simulate\nprint(6 * 7)")
    expect(outputs(page)).to_have_text("42")
    assert wheel not in host.asked_for
    start(page, "from twentyone_widget import strategy_chart")
    expect(outputs(page)).to_contain_text("matplotlib")
    assert wheel in host.asked_for


@pytest.mark.parametrize("blocked", ["pyodide.asm.wasm", "ipython", "packages.zip"])
def test_the_page_names_what_python_could_not_load(blocked, browser, host):
    host.blocked.append(blocked)
    page = host.new_page(browser)
    page.goto(f"{host.url}/class/")
    expect(page.locator("#course-trouble")).to_contain_text(
        "Python could not load", timeout=PYODIDE_WAIT
    )
    expect(page.locator("#course-trouble")).to_contain_text(blocked)


def test_the_page_names_a_cdn_that_it_cannot_reach(browser, host, site):
    shutil.rmtree(site)
    publish(site)
    page = host.new_page(browser)
    page.goto(f"{host.url}/class/")
    expect(page.locator("#course-trouble")).to_contain_text(
        "may be blocking cdn.jsdelivr.net", timeout=PYODIDE_WAIT
    )


def test_a_download_that_is_not_the_full_release_is_refused_with_the_reason(release, tmp_path):
    (tmp_path / "page.tar.bz2").write_text("<html>Not found</html>")
    (tmp_path / "empty").mkdir()
    shutil.copytree(release.with_name("package"), tmp_path / "older")
    (tmp_path / "older" / "pyodide.mjs").write_text('export const version = "0.27.0"')
    reasons = {
        tmp_path / "absent": "does not exist",
        tmp_path / "page.tar.bz2": "is not a complete tar archive",
        tmp_path / "empty": f"does not contain {LOCK}",
        tmp_path / "older": "is another version of Pyodide",
        next(release.parent.glob("*.tgz")): "does not contain micropip",
    }
    for path, reason in reasons.items():
        done = make_site(tmp_path / "site", "--pyodide", path)
        assert done.returncode == 1
        assert done.stderr.startswith(f"The site was not built: {path} {reason}")
    assert not (tmp_path / "site").exists()


def test_a_teachers_course_and_the_homework_work_on_the_site(browser, release, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/week 1.ipynb").write_text(notebook(IMPORTS, ANSWER, SET))
    (tmp_path / "mine/Untitled.ipynb").write_text(notebook("def initials(name): return 'AK'"))
    for earlier in ("course/lessons.json", "files/deleted.ipynb"):
        (tmp_path / "host/class" / earlier).parent.mkdir(parents=True)
        (tmp_path / "host/class" / earlier).write_text("{}")
    publish(tmp_path / "host/class", "--pyodide", release, "--course", tmp_path / "mine")
    assert [each.name for each in (tmp_path / "host/class/files").iterdir()] == ["week 1.ipynb"]
    assert "Tour" not in (tmp_path / "host/class/files/week 1.ipynb").read_text()
    homework = filled(hand_out(tmp_path, '[rules]\nties = "dealer"'), TIES_LOSE)
    with serving(tmp_path / "host") as host:
        page = host.new_page(browser, viewport={"width": 1200, "height": 9000})
        page.goto(f"{host.url}/class/")
        wait_for(page, "week 1.ipynb")
        rewrite_cell(page, "def initials", f"{IMPORTS}\ndef initials(name): return name[0]")
        run_all(page)
        expect(page.locator(".t21-fail")).to_contain_text(
            'the right answer is "AK"', timeout=PYODIDE_WAIT
        )

        save = "c => jupyterapp.serviceManager.contents.save('game.ipynb', c).then(() => null)"
        page.evaluate(save, {"type": "notebook", "format": "json", "content": homework})
        command(page, "docmanager:open", path="game.ipynb")
        wait_for(page, "game.ipynb")
        run_all(page)
        expect(page.locator(".t21-pass")).to_contain_text(
            "Mark: 100 out of 100", timeout=PYODIDE_WAIT
        )
        press(page, "Deal")
        expect(page.locator(".t21-waiting b")).to_have_text(["main", "one_hand", "my_turn"])
        press(page, "Stand")
        expect(page.locator(".t21-top")).to_contain_text("Bankroll $90")
        expect(page.get_by_text(NEWER)).to_be_hidden()
        page.context.close()
