"""What makes the pages a web app: its manifest, and the list of what its service worker keeps."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Container

from hushfind.app.site.logo import APP_ICON_PIXELS

HEAD = [
    # Without `crossorigin`, a browser would ask for the manifest with no reader key.
    '<link rel="manifest" href="manifest.webmanifest" crossorigin="use-credentials" />',
    '<script type="module" src="offline.js"></script>',
]
_NOT_KEPT = ("/service-worker.js", "/needs-network.js", "-vectors.json", ".png", ".webmanifest")


def manifest(short_name: str, name: str, paths: Container[str]) -> bytes:
    """Return the manifest. Its addresses are relative, so it is right under any path."""
    pictures = (
        {"src": f"icon-{pixels}.png", "sizes": f"{pixels}x{pixels}", "type": "image/png"}
        for pixels in APP_ICON_PIXELS
        if f"/icon-{pixels}.png" in paths
    )
    described = {
        "name": name,
        "short_name": short_name,
        "start_url": "index.html",  # The whole scope of web/needs-network.js.
        "scope": "./",
        "display": "standalone",
        "icons": [*pictures] or [{"src": "icon.svg", "sizes": "any", "type": "image/svg+xml"}],
    }
    return json.dumps(described).encode()


def service_worker(files: dict[str, bytes]) -> tuple[bytes, dict[str, str]]:
    """Return the worker's script for these files, and the header that each must be served with."""
    digests = {path[1:]: _integrity(content) for path, content in sorted(files.items())}
    release = hashlib.sha256(repr(digests).encode()).hexdigest()[:16]
    kept = {path: each for path, each in digests.items() if not f"/{path}".endswith(_NOT_KEPT)}
    preamble = f"self.site = {json.dumps({'release': release, 'files': kept})};\n\n"
    return preamble.encode() + files["/service-worker.js"], {"hushfind-release": release}


def _integrity(content: bytes) -> str:
    return f"sha256-{b64encode(hashlib.sha256(content).digest()).decode()}"
