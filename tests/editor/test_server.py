"""Only the editor's own page can read or change the game."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from support.editing import files_of

from builder.editor.server import serve
from builder.editor.session import Session

EDIT = json.dumps({"do": "paint", "terrain": "bog", "places": ["0101"]})
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def address(folder):
    with serve(Session(str(folder)), 0) as url:
        yield urlsplit(url)


def ask(address, path, body=None, **headers):
    connection = HTTPConnection(address.netloc)
    try:
        connection.request("POST" if body else "GET", path, body, headers)
        return connection.getresponse()
    finally:
        connection.close()


def test_a_request_needs_the_secret_this_computer_s_name_and_the_page_s_origin(address, folder):
    before, own = files_of(folder), address.path
    assert address.hostname == "127.0.0.1"
    strangers = [
        ("/", {}),
        ("/guess/", {}),
        (own, {"Host": "game.example"}),
        (own, {"Origin": "http://game.example"}),
    ]
    for path, headers in [*strangers, (own, {"Origin": "null"}), (own, {"Origin": "http://127.0.0.1:1"})]:
        assert ask(address, f"{path}state.json", **headers).status == 403
        assert ask(address, f"{path}edit.json", EDIT, **JSON, **headers).status == 403
    assert ask(address, f"{own}edit.json", EDIT, **{"Content-Type": "text/plain"}).status == 400
    assert files_of(folder) == before
    assert ask(address, f"{own}edit.json", EDIT, **JSON, Origin=f"http://{address.netloc}").status == 200
    assert files_of(folder) != before


def test_only_the_page_is_served_and_never_in_a_frame(address):
    assert {
        ask(address, address.path + name).status for name in ("../server.py", "game.toml", "made/x.png")
    } == {404}
    assert "frame-ancestors 'none'" in ask(address, address.path).headers["Content-Security-Policy"]
