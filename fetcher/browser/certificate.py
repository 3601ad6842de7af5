"""The key with which the proxy shows the browser a site whose certificate it has checked itself.

Chromium cannot be given a CA for one page alone. So where a site has its own, the proxy makes the
TLS connection, verified as a download's is, and speaks to the browser under this key. Chromium is
told to accept this key and no other. It is new for each browser, and is shown to no server.
"""

import hashlib
import ssl
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)


class ProxyCertificate:
    """A server's context, and the hash by which Chromium knows its key."""

    def __init__(self) -> None:
        key, now, day = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC), timedelta(1)
        name = x509.Name.from_rfc4514_string("CN=Hushfind proxy")
        serial = x509.random_serial_number()
        builder = x509.CertificateBuilder(
            name, name, key.public_key(), serial, now - day, now + day
        )
        certificate = builder.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
        public = key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        self.key_hash = b64encode(hashlib.sha256(public).digest()).decode()
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        with TemporaryDirectory() as folder:  # The ssl module reads a key only from a file.
            (path := Path(folder, "proxy.pem")).write_bytes(private + certificate)
            self.context.load_cert_chain(path)
