"""Caddy with the shipped Caddyfile, on loopback and with a certificate that it makes itself."""

import os
import socket
import ssl
import subprocess
from pathlib import Path

from tests.support.needs import program
from tests.support.services import Service, free_port

CADDYFILE = Path(__file__).parents[2] / "deploy" / "Caddyfile"
ADDRESS = "127.0.0.9"  # For 127.0.0.1, `Client` reads no SSL_CERT_FILE.


class Caddy(Service):
    def __init__(self, folder, hub_url, site_url):
        super().__init__(folder)
        self.url, self.plain_port = f"https://{ADDRESS}:{self.port}", free_port()
        self.authority = self.folder / "caddy/pki/authorities/local/root.crt"
        self.variables = {
            **dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder)),
            "HUSHFIND_ALLOWED_HOSTS": ADDRESS,
            "HUSHFIND_URL": hub_url,
            "SITE_ADDRESS": site_url.removeprefix("http://"),
        }

    def trust(self):
        return ssl.create_default_context(cafile=self.authority)

    def _command(self):
        local = [
            *("local_certs", "skip_install_trust", f"default_bind {ADDRESS}"),
            *(f"https_port {self.port}", f"http_port {self.plain_port}"),
        ]
        before, opening, after = CADDYFILE.read_text().partition("\n{\n")
        (self.folder / "Caddyfile").write_text("\n".join([before + opening, *local, after]))
        return [program("caddy"), "run", "--config", "Caddyfile"]

    def _spawn(self, command):
        with self.log.open("ab") as log:
            variables = os.environ | self.variables
            return subprocess.Popen(command, cwd=self.folder, env=variables, stdout=log, stderr=log)

    def _answers(self):
        try:
            with socket.create_connection((ADDRESS, self.port)) as plain:
                self.trust().wrap_socket(plain, server_hostname=ADDRESS).close()
        except OSError:
            return False
        return True
