from contextlib import suppress

import httpx2

from tests.support.faults import small_disk
from tests.support.running import Running, eventually


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(1 << 16))


def test_a_hub_starts_on_a_full_disk_and_crawls_once_there_is_room(tmp_path, site, deployment):
    site.serve("/", html="<p>Otters eat sea urchins.</p>")
    with small_disk(tmp_path / "disk") as disk:
        up = Running(disk / "data", **deployment)
        up.log = tmp_path / "up.log"
        with up:
            site_id = up.crawl(site.url("/")).id
            up.client.flush()
            for end in (up.stop, up.kill):
                end()
                fill(disk)
                up.start()
                assert up.found("otters") == up.found("otters", "blind") == [site.url("/")]
                assert "is full" in eventually(lambda: up.client.status().problem)
            told = up.run("status")
            assert "is full" in told.stdout + told.stderr
            health = httpx2.get(f"{up.url}/api/v1/health")
            assert health.status_code == 503 and "disk is full" in health.text

            site.serve("/", html="<p>Otters eat sea urchins and crabs.</p>")
            up.client.recrawl_site(site_id)
            (disk / "filler").unlink()

            eventually(lambda: up.found("crabs"))
            eventually(lambda: up.client.status().problem is None)
