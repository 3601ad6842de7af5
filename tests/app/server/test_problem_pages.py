"""A person in a browser reads an error as a page, and a program as JSON."""

import http.client
import json
from contextlib import closing
from urllib.parse import urlencode, urlsplit

from tests.support.running import Process, Running

KEY = "otters-eat-urchins"
BROWSER = {"accept": "text/html,application/xhtml+xml,*/*;q=0.8"}


def get(url, path, headers):
    with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response, response.read().decode()


def test_a_missing_key_and_a_renamed_file_are_explained_in_words(tmp_path):
    renamed = "/api/v1/file?" + urlencode({"url": "folder://1/papers/<b>old.txt"})
    with (
        Running(tmp_path / "data", command="hub", reader_key=KEY) as hub,
        Process(tmp_path / "serve.log", "serve", "--url", hub.url, port=0) as front,
    ):
        for url in (hub.url, front.url):
            response, page = get(url, "/", BROWSER)
            assert response.status == 401 and "<h1>This site is private" in page
            assert response.headers["www-authenticate"].startswith("Basic")

            signed_in = {"authorization": f"Bearer {KEY}"}
            response, page = get(url, renamed, BROWSER | signed_in)
            assert response.status == 404 and "renamed" in page and "<b>" not in page
            assert response.headers["content-type"].startswith("text/html")
            assert "error" in json.loads(get(url, renamed, signed_in)[1])
