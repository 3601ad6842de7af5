"""A Scrapy spider that only fetches, takes text and follows links, and stores nothing.

It stays under its start URL's folder, and prints how many pages it read and when it finished.
"""

import json
import sys
import time
from collections.abc import AsyncIterator, Iterator
from urllib.parse import urljoin

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse, Response

SETTINGS = {
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
    "DOWNLOAD_DELAY": 0,
    "HTTPPROXY_ENABLED": False,
    "LOG_LEVEL": "ERROR",
    "METAREFRESH_ENABLED": False,  # It would follow one off the site.
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}


class TextSpider(Spider):
    name = "text"
    pages = 0
    finished = 0.0

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.start_urls[0])  # The default would fetch and count this page twice.

    def parse(self, response: Response) -> Iterator[Request | dict[str, str]]:
        if not isinstance(response, HtmlResponse):
            return
        yield {"url": response.url, "text": response.xpath("string(//body)").get("")}
        scope = urljoin(self.start_urls[0], ".")
        # Most links differ only by fragment, so this spares Scrapy most of its requests.
        links = {link.partition("#")[0] for link in response.xpath("//a/@href").getall()}
        yield from (Request(url) for url in map(response.urljoin, links) if url.startswith(scope))
        self.pages += 1
        self.finished = time.monotonic()  # One clock for every process of a machine.

    def closed(self, reason: str) -> None:
        print(json.dumps({"pages": self.pages, "finished": self.finished}))


if __name__ == "__main__":
    process = CrawlerProcess(SETTINGS)
    process.crawl(TextSpider, start_urls=[sys.argv[1]])
    process.start()
