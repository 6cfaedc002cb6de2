"""Firefox by WebDriver BiDi. Playwright drives only its own build, so `Tab` has the few of its methods that we use."""

import json
import shutil
import subprocess
import tempfile
import time
from base64 import b64decode
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from websockets.sync.client import connect

PATIENCE = 120
KEYS = {"ArrowLeft": "\ue012", "ArrowRight": "\ue014", "Home": "\ue011", "End": "\ue010", "Escape": "\ue00c"}


class Firefox:
    def __init__(self, program, proxy_port):
        """All that it asks of any address, its own services included, goes to the proxy on loopback."""
        self._profile = Path(tempfile.mkdtemp())
        self.downloads = self._profile / "downloads"
        self.downloads.mkdir()
        settings = {
            "network.proxy.type": 1,
            "network.proxy.http": "127.0.0.1",
            "network.proxy.http_port": proxy_port,
            "network.proxy.ssl": "127.0.0.1",
            "network.proxy.ssl_port": proxy_port,
            "network.proxy.allow_hijacking_localhost": True,
            "network.proxy.allow_bypass": False,
            "network.proxy.failover_direct": False,
            "network.trr.mode": 5,
            "network.dns.disabled": True,
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "browser.download.alwaysOpenPanel": False,
            "dom.ipc.processPrelaunch.enabled": False,
        }
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
        (self._profile / "user.js").write_text("".join(lines))
        command = [
            program,
            "--headless",
            "--no-remote",
            "--profile",
            self._profile,
            "--remote-debugging-port=0",
        ]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._ids, self._open, self.errors = count(1), ExitStack(), []
        try:
            told = self._profile / "WebDriverBiDiServer.json"
            _until(lambda: told.exists() and told.read_text().rstrip().endswith("}"), "Firefox to start")
            port = json.loads(told.read_text())["ws_port"]
            address = f"ws://127.0.0.1:{port}/session"
            self._socket = self._open.enter_context(
                connect(address, max_size=None, proxy=None, ping_interval=None)
            )
            self.send("session.new", capabilities={})
            self.send("session.subscribe", events=["log.entryAdded"])
        except BaseException:
            self._process.kill()
            raise

    def send(self, method, **params):
        id_ = next(self._ids)
        self._socket.send(json.dumps({"id": id_, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE))).get("id") != id_:
            entry = reply["params"]
            # Firefox logs what the page's policy has refused as a script's error.
            if entry["type"] == "javascript" and entry["level"] == "error":
                self.errors.append(entry["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def close(self):
        try:
            self.send("browser.close")
            self._process.wait(PATIENCE)
        finally:
            self._open.close()
            self._process.kill()
            shutil.rmtree(self._profile, ignore_errors=True)


class Tab:
    """With storage of its own. Selectors are plain CSS."""

    def __init__(self, firefox, viewport):
        self._send, self.keyboard, self.mouse = firefox.send, _Keyboard(self), _Mouse(self)
        self._user = self._send("browser.createUserContext")["userContext"]
        self._id = self._send("browsingContext.create", type="tab", userContext=self._user)["context"]
        self.set_viewport_size(viewport)

    def close(self):
        self._send("browser.removeUserContext", userContext=self._user)

    def set_viewport_size(self, viewport):
        self._send("browsingContext.setViewport", context=self._id, viewport=viewport)

    def goto(self, address):
        self._send("browsingContext.navigate", context=self._id, url=address, wait="complete")

    def evaluate(self, expression):
        return json.loads(
            self._evaluate(f"(async () => JSON.stringify(await ({expression}) ?? null))()")["value"]
        )

    def is_visible(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].some(n => n.checkVisibility())"
        )

    def wait_for_selector(self, selector):
        _until(lambda: self.is_visible(selector), selector)

    def inner_text(self, selector):
        return self.evaluate(f"{_first(selector)}.innerText")

    def click(self, selector):
        self.wait_for_selector(selector)
        self.evaluate(f"{_first(selector)}.scrollIntoView({{block: 'nearest'}})")
        box = self.evaluate(f"{_first(selector)}.getBoundingClientRect()")
        self.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def set_input_files(self, selector, files):
        element = {"sharedId": self._evaluate(_first(selector))["sharedId"]}
        self._send(
            "input.setFiles", context=self._id, element=element, files=[str(Path(f).resolve()) for f in files]
        )

    def screenshot(self, path):
        Path(path).write_bytes(
            b64decode(self._send("browsingContext.captureScreenshot", context=self._id)["data"])
        )

    def pdf(self):
        return b64decode(self._send("browsingContext.print", context=self._id)["data"])

    def act(self, kind, *actions):
        self._send(
            "input.performActions", context=self._id, actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def _evaluate(self, expression):
        done = self._send(
            "script.evaluate", expression=expression, target={"context": self._id}, awaitPromise=True
        )
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"]


class _Keyboard:
    def __init__(self, tab):
        self._tab = tab

    def press(self, key):
        self._tab.act("key", *({"type": kind, "value": KEYS.get(key, key)} for kind in ("keyDown", "keyUp")))


class _Mouse:
    def __init__(self, tab):
        self._tab = tab

    def click(self, x, y):
        presses = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._tab.act("pointer", {"type": "pointerMove", "x": round(x), "y": round(y)}, *presses)


def _first(selector):
    return f"document.querySelector({json.dumps(selector)})"


def _until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
