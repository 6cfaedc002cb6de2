"""The editor as a real process, and a hand that works its page."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def running_editor(folder, port=0):
    """Gives the page's address and the process."""
    command = [sys.executable, "-c", "from builder.cli import main; main()", "edit", str(folder)]
    command += ["--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0], process
        finally:
            process.kill()


class Hand:
    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        self.settle()

    def settle(self):
        """Until everything is saved, and the page shows what the files hold."""
        self.page.wait_for_selector("body[data-status=saved][data-current=true]")

    def spot(self, places):
        """The screen position of a place; of the side between two; or of the corner between three."""
        script = """async (ids) => {
            const { view } = await import("./map/view.js");
            const { left, top } = document.getElementById("pointer").getBoundingClientRect();
            const mean = (axis) => ids.reduce((sum, id) => sum + view.board.places.get(id)[axis], 0) / ids.length;
            return [left + view.left + mean("x") * view.scale, top + view.top + mean("y") * view.scale];
        }"""
        return self.page.evaluate(script, places.split())

    def drag(self, *stops):
        """Each stop is what `spot` takes, or a screen position. One stop is a click."""
        first, *rest = (self.spot(stop) if isinstance(stop, str) else stop for stop in stops)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for spot in rest:
            self.page.mouse.move(*spot, steps=2)
        self.page.mouse.up()

    def middle(self, selector):
        box = self.page.locator(selector).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def choose(self, brush):
        self.page.click(f'[data-brush="{brush}"]')

    def add(self, kind, **cells):
        self.page.click(f'[aria-label="Add {kind}"]')
        for column, text in cells.items():
            field = self.page.locator(f"dialog [name={column}]")
            field.select_option(text) if column in ("style", "kind") else field.fill(text)
        self.page.click("dialog >> text=Save")
        self.page.wait_for_selector(f'.pick[aria-pressed=true] >> text="{cells["name"]}"')


def done(session, do, **arguments):
    """Make an edit that must not be refused."""
    answer = session.edit({"do": do, "label": do, **arguments})
    assert "refused" not in answer, answer["refused"]
    return answer["result"]


def files_of(folder):
    """The designer's own."""
    paths = (path for path in folder.rglob("*") if path.is_file() and ".hexwright-edit" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
