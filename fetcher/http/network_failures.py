"""Why a request failed, in words for the operator.

It is apart from `failures` so that a converting process does not load the HTTP client.
"""

import aiohttp

from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.address_guard import PrivateAddressError

_SUPPLY = "run: hushfind site set SITE --ca-certificate FILE"
_INCOMPLETE = (
    "has an incomplete chain, or an unknown issuer. Ask its owner to send the whole chain, or "
    f"get the issuer's certificate and {_SUPPLY}"
)
_WRONG_NAME = "is for the wrong name. Check the address, or ask its owner to mend it."
# By OpenSSL's X509_V_ERR codes.
_CERTIFICATE_FAULTS = {
    2: _INCOMPLETE,
    9: "is not valid yet. Check the worker's clock.",
    10: "has expired. Ask its owner to renew it, and check the worker's clock.",
    18: f"is self-signed. If you trust it, save it and {_SUPPLY}",
    19: f"has a self-signed issuer. If you trust that, save its certificate and {_SUPPLY}",
    20: _INCOMPLETE,
    21: _INCOMPLETE,
    62: _WRONG_NAME,
    64: _WRONG_NAME,
}


def network_error(error: Exception, host: str) -> FetchError:
    """Explain an exception that aiohttp raised while it asked `host` for something."""
    match error:
        case (
            PrivateAddressError(kind=kind)
            | aiohttp.ClientConnectorError(os_error=PrivateAddressError(kind=kind))
        ):
            detail = f"{host} leads to a {kind} address. To crawl it, add it as a site of its own."
            return FetchError("private-address", detail)
        case aiohttp.ClientConnectorDNSError():
            detail = f"The name {host} was not found. Check its spelling and the network."
            return FetchError("dns", detail, retry=True)
        case aiohttp.ClientConnectorCertificateError(certificate_error=cause):
            other = f"is not trusted ({getattr(cause, 'verify_message', cause)}). Tell its owner."
            fault = _CERTIFICATE_FAULTS.get(getattr(cause, "verify_code", 0), other)
            return FetchError("tls", f"The certificate of {host} {fault}")
        case aiohttp.ClientSSLError():
            detail = f"No secure connection to {host} could be agreed. Check that it offers https."
            return FetchError("tls", detail, retry=True)
        case aiohttp.ClientConnectorError(os_error=ConnectionRefusedError()):
            detail = f"{host} refused the connection. Check the port, and that the server is up."
            return FetchError("refused", detail, retry=True)
        case aiohttp.ConnectionTimeoutError():
            detail = f"{host} did not take the connection. Check the address and the network."
            return FetchError("unreachable", detail, retry=True)
        case TimeoutError():
            detail = f"{host} did not finish answering in time. Check that it works in a browser."
            return FetchError("timeout", detail, retry=True)
        case aiohttp.ClientConnectorError(os_error=cause):
            detail = f"{host} could not be reached ({cause}). Check the address and the network."
            return FetchError("unreachable", detail, retry=True)
        case ValueError():
            return FetchError("bad-url", "The address cannot be requested. Check its spelling.")
        case _:
            detail = f"The answer of {host} broke off or was not HTTP. Check it in a browser."
            return FetchError("bad-response", detail, retry=True)
