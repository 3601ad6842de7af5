"""The system's Firefox for tests, driven over WebDriver BiDi. It can reach nothing but loopback."""

import asyncio
import json
import os
import re
import subprocess
import time
from contextlib import asynccontextmanager

import aiohttp

from tests.support import needs
from tests.support.running import eventually
from tests.support.services import PATIENCE_SECONDS

# The remote agent turns off updates, telemetry and the like by itself. These stop the rest.
QUIET = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
COOKIES_BLOCKED = {"network.cookie.cookieBehavior": 2}
# As Tor Browser's "Safer" level.
NO_JIT = {f"javascript.options.{part}": False for part in ("ion", "baselinejit", "native_regexp")}


class Tab:
    """Firefox's one tab. `errors` holds what its scripts threw and did not catch."""

    def __init__(self, socket):
        self._socket, self._last_id, self._context = socket, 0, None
        self.errors = []

    async def start(self):
        await self._call("session.new", capabilities={})
        await self._call("session.subscribe", events=["log.entryAdded"])
        self._context = (await self._call("browsingContext.getTree"))["contexts"][0]["context"]

    async def goto(self, url):
        await self._call(
            "browsingContext.navigate", context=self._context, url=url, wait="complete"
        )

    async def evaluate(self, expression):
        """Return the value of an expression that is a string, a number or a boolean."""
        target = {"context": self._context}
        done = await self._call(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"].get("value")

    async def click(self, selector):
        await self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")

    async def shows(self, selector, text):
        """Wait until an element has some text."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        reading = f"document.querySelector({json.dumps(selector)})?.textContent ?? ''"
        while text not in (shown := await self.evaluate(reading)):
            assert not self.errors and time.monotonic() < deadline, (shown, self.errors)
            await asyncio.sleep(0.1)

    async def _call(self, method, **parameters):
        self._last_id += 1
        await self._socket.send_json({"id": self._last_id, "method": method, "params": parameters})
        while True:
            message = await self._socket.receive_json(timeout=2 * PATIENCE_SECONDS)
            if message.get("id") == self._last_id:
                assert message["type"] == "success", message
                return message["result"]
            if message.get("params", {}).get("type") == "javascript":
                self.errors.append(message["params"]["text"])


@asynccontextmanager
async def firefox(folder, preferences):
    """Start Firefox with a fresh profile in a folder, and give its tab."""
    program = needs.program("firefox-esr", "firefox")
    profile, log = folder / "profile", folder / "firefox.log"
    profile.mkdir()
    pairs = (QUIET | preferences).items()
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in pairs]
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile]
    # Without the last, a release build ignores `services.settings.server`.
    variables = {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *command,
            "--remote-debugging-port=0",
            env=os.environ | variables,
            stdout=output,
            stderr=subprocess.STDOUT,
        )

    def address():
        return re.search(r"WebDriver BiDi listening on (\S+)\n", log.read_text())

    try:
        await asyncio.to_thread(eventually, address)
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"{address()[1]}/session") as socket,
        ):
            tab = Tab(socket)
            await tab.start()
            yield tab
            assert tab.errors == []
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()
