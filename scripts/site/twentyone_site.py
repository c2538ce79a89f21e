"""An IPython extension for the site's kernel, whose own input() returns None when it fails."""

import builtins
from pathlib import Path

NO_KEYBOARD = (
    "`input()` cannot read what you type on this page. This is not a mistake in your code. "
    "The page needs an address that begins with https, and a browser window that is not private. "
    "If you have both, reload the page. Until `input()` works, you can give the answers in your "
    'code: put your call inside `with answers("10", "y"):`.'
)


def join_ipython() -> None:
    """Have IPython load this extension when the kernel starts it."""
    config = Path("/etc/ipython/ipython_config.py")
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(f"c.InteractiveShellApp.extensions = [{__name__!r}]")


def load_ipython_extension(shell) -> None:
    """Replace input() with a version that raises an error, with the reason, when it fails."""

    def input(prompt: object = "") -> str:
        answer = shell.input(str(prompt))
        if not isinstance(answer, str):
            raise OSError(NO_KEYBOARD)
        return answer

    # The kernel puts its own input() back before every cell.
    shell.events.register("pre_run_cell", lambda _: setattr(builtins, "input", input))
