import asyncio
import socket
import sys
import threading
import time
from contextlib import suppress
from io import BytesIO

import psutil
import pytest
import pytest_asyncio
from aiohttp.abc import AbstractResolver
from PIL import Image

from hushfind.fetcher.browser.rendered import Limits, Visit
from hushfind.fetcher.browser.renderer import Renderer
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.html.page import convert_html
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.download import USER_AGENT
from tests.support import needs
from tests.support.running import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")

ENDLESS = "<script>fetch('/started'); setTimeout(() => { for (;;); }, 200)</script>"


class LoopbackOnly(AbstractResolver):
    """Knows the tests' servers and nothing else, and notes what it was asked."""

    def __init__(self):
        self.asked = set()

    async def resolve(self, host, port=0, family=socket.AF_INET):
        self.asked.add(host)
        if host not in ("127.0.0.1", "alias.test"):
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [{"host": "127.0.0.1", "port": port, "family": socket.AF_INET}]

    async def close(self):
        pass


@pytest.fixture(scope="module")
def program():
    return needs.program("chromium", "chromium-browser")


@pytest.fixture(scope="module")
def resolver():
    return LoopbackOnly()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def renderer(program, resolver):
    shared = Renderer(program, resolver=resolver)
    yield shared
    await shared.close()


@pytest_asyncio.fixture(loop_scope="module")
async def make_renderer(program, resolver):
    made = []

    def make(**limits):
        made.append(Renderer(program, Limits(**limits), resolver))
        return made[-1]

    yield make
    for each in made:
        await each.close()


def render(renderer, site, html):
    return renderer.render(
        SourceFile(site.url("/page"), "text/html", html.encode()), Visit(site.origin)
    )


def convert(rendered, site):
    return convert_html(SourceFile(site.url("/page"), "text/html; charset=utf-8", rendered.html))


async def text_of(renderer, site, html):
    return convert(await render(renderer, site, html), site).document.text


def children(pid=None):
    """Leave out the hubs that earlier tests share, which start children when they please."""
    found = set()
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "multiprocessing.forkserver" not in " ".join(process.cmdline()):
                found.add(process)
    return found


def alive(processes):
    living = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


async def until(condition):
    await asyncio.to_thread(eventually, condition)


async def test_text_and_links_that_a_script_fetches_are_read(renderer, site):
    script = b"""setTimeout(async () => {
        history.replaceState(null, "", "/app/home");
        root.innerHTML = await (await fetch("/data")).text();
    }, 700)"""
    site.serve("/app.js", body=script, headers={"Content-Type": "text/javascript"})
    site.serve("/data", "<p>Décret &lt;7&gt; <a href=next>more</a>")

    rendered = await render(renderer, site, "<div id=root></div><script src=/app.js></script>")

    conversion = convert(rendered, site)
    assert conversion.document.text == "Décret <7> more"
    assert conversion.links == [site.url("/app/next")]
    assert not conversion.needs_browser
    assert Image.open(BytesIO(rendered.screenshot)).format == "WEBP"
    assert "/page" not in site.requested_paths
    assert {visit.headers["User-Agent"] for visit in site.visits} == {USER_AGENT}
    assert not any("Proxy-Authorization" in visit.headers for visit in site.visits)


async def test_shadow_roots_and_frames_are_read_in_place(renderer, site):
    site.serve("/frame", "<p>framed")
    html = """<div id=host>slotted</div><iframe src=/frame></iframe><p>after<script>
        host.attachShadow({mode: "open"}).innerHTML = "<p>shadow <slot></slot>"</script>"""

    assert await text_of(renderer, site, html) == "shadow slotted\nframed\nafter"


async def test_a_script_that_leaves_is_a_redirect_and_is_not_followed(renderer, site):
    rendered = await render(renderer, site, "<script>location = '/elsewhere#top'</script>")

    assert rendered.redirect == site.url("/elsewhere")
    assert "/elsewhere" not in site.requested_paths


async def test_a_page_reaches_no_other_private_server_by_any_way(renderer, site):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        port = tcp.getsockname()[1]
        other = f"127.0.0.1:{port}"
        site.redirect("/hop", f"http://{other}/")
        done = threading.Event()  # The page is not read while it waits for /hold.
        site.routes["/hold"] = lambda request: (done.wait(60), request.answer())
        site.routes["/done"] = lambda request: (done.set(), request.answer())
        html = f"""<p id=out></p><img src=http://{other}/><img src=/hop>
            <iframe src=http://{other}/></iframe><iframe src=/hop></iframe>
            <link rel=preconnect href=http://{other}><link rel=prefetch href=http://{other}/>
            <script>
            fetch("/hold");
            const failure = (url) => new Promise((end) => (new WebSocket(url).onerror = end));
            const peer = new RTCPeerConnection({{iceServers: [
                {{urls: "stun:127.0.0.1:{udp.getsockname()[1]}"}},
                {{urls: "turn:{other}?transport=tcp", username: "a", credential: "b"}}]}});
            peer.createDataChannel("a");
            peer.setLocalDescription();
            new Worker(URL.createObjectURL(new Blob(["fetch('http://{other}/')"])));
            const urls = ["/hop", "http://{other}/", "https://{other}/", "http://alias.test:{port}/"];
            const fetches = urls.map((url) => fetch(url, {{mode: "no-cors"}}));
            Promise.allSettled(fetches).then(async (all) => {{
                out.append(all.map((each) => each.status).join(" "));
                await Promise.all(["ws://{other}/", `ws://${{location.host}}/own`].map(failure));
                out.append(" closed");
                setTimeout(() => fetch("/done"), 1000);
            }})</script>"""

        assert await text_of(renderer, site, html) == "rejected " * 4 + "closed"
        assert {"/hop", "/own"} <= set(site.requested_paths)
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


async def test_permission_for_a_private_origin_is_not_lent_to_another_page(renderer, make_site):
    first, second = make_site(), make_site()
    html = f"<p>text<img src={first.url('/seen')}>"

    await asyncio.gather(render(renderer, first, html), render(renderer, second, html))

    assert first.requested_paths.count("/seen") == 1


async def test_nothing_is_carried_from_one_page_to_the_next(renderer, site):
    html = """<body><script>document.write(`[${document.cookie}${localStorage.a ?? ""}]`);
        document.cookie = "a=1"; localStorage.a = 1</script>"""

    assert [await text_of(renderer, site, html) for _ in range(2)] == ["[]", "[]"]


async def test_only_what_the_text_needs_is_requested(renderer, resolver, site):
    html = """<style>@font-face { font-family: f; src: url(/font) } p { font-family: f }</style>
        <p>text</p><video src=/film autoplay></video><a id=out href=/tab target=_blank></a>
        <form><input name=name><input name=email><input name=city><input type=password></form>
        <script>alert(1); confirm(2); open("/popup"); setTimeout(() => out.click(), 500);
        fetch("/wanted"); navigator.serviceWorker.register("/worker.js")</script>"""

    assert await text_of(renderer, site, html) == "text"
    assert set(site.requested_paths) - {"/favicon.ico"} == {"/wanted"}
    assert resolver.asked <= {"127.0.0.1", "alias.test"}


async def test_a_page_that_keeps_changing_is_read_as_it_stands(make_renderer, site):
    html = "<p>tick<script>setInterval(() => document.body.append(' tick'), 20)</script>"

    assert "tick tick" in await text_of(make_renderer(settle_seconds=4), site, html)


async def test_a_page_that_never_ends_fails_alone_and_leaves_no_process(make_renderer, site):
    before = children()
    renderer = make_renderer(page_seconds=5)
    with pytest.raises(FetchError) as caught:
        await render(renderer, site, "<script>for (;;);</script>")

    assert caught.value.failure.reason == "timeout"
    await until(lambda: not alive(children() - before))
    renderer._limits = Limits()  # A busy machine may need longer than that for any page.
    assert await text_of(renderer, site, "<p>next") == "next"


async def test_too_much_traffic_and_too_large_a_tree_are_refused(make_renderer, site):
    site.serve("/big", body=bytes(300_000))
    renderer = make_renderer(max_traffic_bytes=100_000, max_dom_characters=1000)

    for script in ("fetch('/big')", "document.write('word '.repeat(1000))"):
        with pytest.raises(FetchError) as caught:
            await render(renderer, site, f"<script>{script}</script>")
        assert caught.value.failure.reason == "too-large"


@pytest.mark.parametrize(
    "limit", [{"pages_per_browser": 1}, {"recycle_memory_bytes": 1}, {"idle_seconds": 0}]
)
async def test_a_recycled_browser_leaves_no_process(make_renderer, site, limit):
    before, started = children(), set()
    site.routes["/started"] = lambda request: (
        started.update(children() - before),
        request.answer(),
    )

    await render(make_renderer(**limit), site, "<script>fetch('/started')</script>")

    assert started
    await until(lambda: not alive(started))


async def test_closing_after_a_cancelled_render_leaves_no_process(make_renderer, site):
    before = children()
    renderer = make_renderer()
    task = asyncio.create_task(render(renderer, site, ENDLESS))
    await until(lambda: children() - before)
    task.cancel()

    await renderer.close()

    assert task.cancelled()
    assert not alive(children() - before)


async def test_a_killed_worker_takes_its_browser_with_it(program, site):
    code = f"""if True:
        import asyncio, sys
        from hushfind.fetcher.browser.rendered import Visit
        from hushfind.fetcher.browser.renderer import Renderer
        from hushfind.fetcher.convert.conversion import SourceFile
        renderer = Renderer({program!r})
        assert renderer.available and "playwright" not in sys.modules
        source = SourceFile({site.url()!r}, "text/html", {ENDLESS.encode()!r})
        asyncio.run(renderer.render(source, Visit({site.origin!r})))"""
    worker = await asyncio.create_subprocess_exec(sys.executable, "-c", code)
    try:
        await until(lambda: site.visits and time.monotonic() > site.visits[0].time + 0.5)
        started = children(worker.pid)
    finally:
        worker.kill()
        await worker.wait()

    assert started
    await until(lambda: not alive(started))


@pytest.mark.parametrize("name", ["no-such-browser", "false"])
async def test_a_browser_that_is_missing_or_does_not_start_is_named_as_the_need(site, name):
    renderer = Renderer(name)
    with pytest.raises(FetchError) as caught:
        await render(renderer, site, "<p>text")
    await renderer.close()

    assert caught.value.failure.reason == "needs-browser"
    assert "HUSHFIND_CHROMIUM" in caught.value.failure.detail
