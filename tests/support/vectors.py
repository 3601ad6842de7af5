"""The term test vectors, which the Python and the JavaScript tests both read."""

import hashlib
import json
from importlib.resources import files

from hushfind.wire.search import SearchRequest

_VECTORS = json.loads((files("hushfind.web") / "term-vectors.json").read_bytes())
TEXTS = _VECTORS["texts"]
QUERIES = _VECTORS["queries"]
CONNECTORS = json.loads((files("hushfind.web") / "connector-vectors.json").read_bytes())["queries"]


def expected_request(vector):
    """Return a query vector's request, hashed as the file says and without the product's help."""
    return SearchRequest.model_validate(_hashed(vector["request"]))


def _hashed(node, key=None):
    if isinstance(node, dict):
        return {key: _hashed(value, key) for key, value in node.items()}
    if isinstance(node, list):
        return [_hashed(item, key) for item in node]
    if key in ("terms", "shorter", "instead", "forms", "subject", "value"):
        return hashlib.sha1(node.encode()).hexdigest()[:12]
    return node
