"""Real JupyterLab in real Chromium, for the tests, the benchmarks and the screenshot."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
KERNEL_IS_READY = """() => {
    const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
    return kernel?.status === "idle" && kernel.connectionStatus === "connected";
}"""
SLOW_LINE = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 200) };"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


def new_page(browser, slow=False, **options):
    """A page that can reach nothing but this machine."""
    page = browser.new_page(**{"viewport": {"width": 1100, "height": 900}, **options})
    if slow:
        page.add_init_script(SLOW_LINE)
    page.context.route(
        lambda url: (
            urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname != "127.0.0.1"
        ),
        lambda route: route.abort(),
    )
    page.set_default_timeout(60_000)
    return page


def run_all(page):
    page.wait_for_function(KERNEL_IS_READY)
    command(page, "notebook:run-all-cells")


def rewrite_cell(page, containing, code, wait=True):
    """Put new code in the code cell that contains some text, and run it."""
    page.evaluate(
        """([containing, code]) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = notebook.widgets.findIndex(
                ({ model: m }) => m.type === "code" && m.sharedModel.source.includes(containing)
            );
            notebook.activeCell.model.sharedModel.setSource(code);
        }""",
        [containing, code],
    )
    if wait:
        command(page, "notebook:run-cell")
    else:
        page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")


def button(page, name):
    return page.locator(".t21").get_by_role("button", name=name, exact=True)


def press(page, *names):
    """Click each button, and wait for the kernel's answer as a player would."""
    for name in names:
        before = page.locator(".t21-status > *").first.element_handle()
        button(page, name).click()
        page.wait_for_function("old => !old.isConnected", arg=before)


def command(page, name, **args):
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, args]
    )


class Lab:
    def __init__(self, browser, folder, url, token, app):
        self.browser, self.folder, self.url, self.token = browser, folder, url, token
        self.app = app

    def open(self, name, **options):
        page = new_page(self.browser, **options)
        view = f"lab/workspaces/{secrets.token_hex(4)}/tree" if self.app == "lab" else "notebooks"
        page.goto(f"{self.url}/{view}/{name}?token={self.token}")
        page.wait_for_function(KERNEL_IS_READY)
        page.evaluate("jupyterapp.shell.collapseLeft()")
        return page

    def run(self, *cells, **options):
        """Open a new notebook of these cells, and run it."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        name = f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.folder / name)
        page = self.open(name, **options)
        run_all(page)
        return page


@contextmanager
def jupyter_lab(browser, scratch, python=sys.executable, app="lab"):
    """`twentyone lab`, or else Jupyter Notebook, with settings of its own.

    A port that we chose could be taken before Jupyter starts. So Jupyter chooses its own, and
    talks to its kernels through files. Their folder is not in `scratch`, whose path is too long.
    """
    runtime = TemporaryDirectory(dir="/tmp")
    token = secrets.token_hex(16)
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
    folders = {name: str(scratch / name) for name in homes}
    flags = f"""--no-browser --allow-root --ip 127.0.0.1 --port 0 --KernelManager.transport=ipc
        --IdentityProvider.token={token}
        --LabApp.news_url=None --LabApp.extension_manager=readonly
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"""
    (scratch / "lessons").mkdir(exist_ok=True)
    settings = scratch / "JUPYTER_CONFIG_DIR" / "labconfig"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "page_config.json").write_text('{"exposeAppInBrowser": true}')
    program = ["twentyone_widget", "lab"] if app == "lab" else [app]
    with (scratch / "lab.log").open("w") as log:
        server = subprocess.Popen(
            [python, "-m", *program, scratch / "lessons", *flags.split()],
            env=os.environ | folders | {"JUPYTER_RUNTIME_DIR": runtime.name},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        while not (port := _listening_port(Path(runtime.name))):
            assert server.poll() is None, (scratch / "lab.log").read_text()
            time.sleep(0.1)
        yield Lab(browser, scratch / "lessons", f"http://127.0.0.1:{port}", token, app)
    finally:
        server.terminate()
        # Jupyter ends its kernels, but a request that was under way can leave it a thread for ever.
        with suppress(subprocess.TimeoutExpired):
            server.wait(timeout=15)
        server.kill()
        server.wait()
        runtime.cleanup()


def _listening_port(runtime):
    """The port of the server that keeps its files in this folder, once the server is listening."""
    for path in runtime.glob("jpserver-*.json"):
        with suppress(ValueError, ConnectionError):  # the file is half written, or it is too soon
            port = json.loads(path.read_text())["port"]
            socket.create_connection(("127.0.0.1", port)).close()
            return port
    return None
