"""One Chromium and the Playwright driver that runs it, from their start to their certain end.

By itself this browser reaches nothing: only a context that is given a proxy does. If the worker is
killed, the driver sees its pipe close and takes the browser with it.
"""

import asyncio
import os
import sys
from contextlib import suppress

import psutil
from playwright.async_api import Browser, Error, Playwright, async_playwright

from hushfind.fetcher.browser.proxy import HOST
from hushfind.fetcher.failures import FetchError

START_SECONDS = 60
STOP_SECONDS = 5
MAX_SCRIPT_HEAP_MB = 512
# This list replaces Playwright's, so it repeats the entries of that one which matter here.
DISABLED_FEATURES = (
    # These would call Google.
    *("AutofillServerCommunication", "OptimizationHints", "NetworkTimeServiceQuerying"),
    *("Translate", "MediaRouter", "LensOverlay", "AimEnabled", "PreconnectToSearch"),
    # These would start processes that no page uses.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
    # These would change or hold up a page's requests. The proxy judges addresses.
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "LocalNetworkAccessChecks"),
    *("PaintHolding", "DestroyProfileOnBrowserClose", "AvoidCorsURLLoaderRestartOnRedirect"),
)
ARGUMENTS = (
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    # UDP would pass by the proxy. Chromium and its headless shell spell the policy differently.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--no-pings",
    "--disable-gpu",
    f"--js-flags=--max-old-space-size={MAX_SCRIPT_HEAP_MB}",
    f"--disable-features={','.join(DISABLED_FEATURES)}",
)


class Chromium:
    """Starts when it is made. Whatever happens after that, `close` must be called."""

    def __init__(self, program: str, proxy_key_hash: str) -> None:
        self._arguments = [*ARGUMENTS, f"--ignore-certificate-errors-spki-list={proxy_key_hash}"]
        self._playwright: Playwright | None = None
        self._drivers: set[psutil.Process] = set()
        # A task of its own, because a start that is cancelled halfway leaves processes behind.
        self._starting = asyncio.create_task(self._start(program))

    async def browser(self) -> Browser:
        return await asyncio.shield(self._starting)

    @property
    def has_failed(self) -> bool:
        if not self._starting.done():
            return False
        return bool(self._starting.exception()) or not self._starting.result().is_connected()

    def memory_bytes(self) -> int:
        """Return what the processes hold, without the libraries that they share."""
        total = 0
        for process in self._processes():
            with suppress(psutil.Error):
                memory = process.memory_info()
                total += memory.rss - getattr(memory, "shared", 0)
        return total

    def kill_browser(self) -> None:
        """End the browser at once. The driver lives on, to delete the profile."""
        _kill(self._processes() - self._drivers)

    async def close(self) -> None:
        await asyncio.gather(self._starting, return_exceptions=True)
        processes = self._processes()
        # Nothing in the profile is kept, so there is no reason to wait for a page that hangs.
        self.kill_browser()
        if self._playwright:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._playwright.stop(), STOP_SECONDS)
        _kill(processes)

    async def _start(self, program: str) -> Browser:
        try:
            others = _drivers()
            self._playwright = await async_playwright().start()
            self._drivers = _drivers() - others
            return await self._playwright.chromium.launch(
                executable_path=program,
                args=self._arguments,
                ignore_default_args=["--disable-popup-blocking"],
                chromium_sandbox=sys.platform == "win32" or os.geteuid() != 0,
                handle_sigint=False,  # On Ctrl-C the worker closes the browser, after its pages.
                timeout=START_SECONDS * 1000,
            )
        except (Error, OSError) as error:
            detail = (
                f"It needs a browser, but {program} did not start ({first_line(error)}). Check "
                "that it runs with its sandbox for this user, or name another in HUSHFIND_CHROMIUM."
            )
            raise FetchError("needs-browser", detail) from error

    def _processes(self) -> set[psutil.Process]:
        processes = set(self._drivers)
        for driver in self._drivers:
            with suppress(psutil.Error):
                processes.update(driver.children(recursive=True))
        return processes


def first_line(error: Exception) -> str:
    """Return Playwright's message without the log that follows it."""
    return str(error).partition("\n")[0][:200]


def _drivers() -> set[psutil.Process]:
    """Playwright does not tell which process it has started."""
    drivers = set()
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if "run-driver" in child.cmdline():
                drivers.add(child)
    return drivers


def _kill(processes: set[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
