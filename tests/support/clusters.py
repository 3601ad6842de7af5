"""Private servers for hubs that outgrow one machine: a Redis Cluster, Kvrocks and SeaweedFS."""

import json
import secrets
from contextlib import ExitStack

import httpx2
import redis

from tests.support.needs import conda_program
from tests.support.running import eventually
from tests.support.services import HOST, Redis, Service, free_port

SLOTS = 16_384


class Node(Redis):
    def __init__(self, folder):
        super().__init__(folder)
        self.bus_port = free_port()

    def ask(self, *command):
        with redis.Redis(HOST, self.port, protocol=2) as connection:
            return connection.execute_command(*command)

    def _command(self):
        cluster = ["--cluster-enabled", "yes", "--cluster-port", str(self.bus_port)]
        return [*super()._command(), *cluster]


class RedisCluster(ExitStack):
    """Three masters. Each can be stopped, killed and started as a `Redis` can."""

    def __init__(self, folder):
        super().__init__()
        self.nodes = [Node(folder / str(number)) for number in range(3)]
        self.url = f"redis://{','.join(f'{HOST}:{node.port}' for node in self.nodes)}"

    def __enter__(self):
        with ExitStack() as stack:
            for number, node in enumerate(self.nodes):
                stack.enter_context(node)
                slots = number * SLOTS // 3, (number + 1) * SLOTS // 3 - 1
                node.ask("CLUSTER", "ADDSLOTSRANGE", *slots)
                node.ask("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
                for other in self.nodes[:number]:
                    node.ask("CLUSTER", "MEET", HOST, other.port, other.bus_port)
            self.start()
            self.push(stack.pop_all())
        return self

    def start(self):
        """Start the nodes that do not run, and return once all serve."""
        for node in self.nodes:
            node.start()
        for node in self.nodes:
            eventually(lambda: b"cluster_state:ok" in node.ask("CLUSTER", "INFO"))  # noqa: B023
        return self


class Kvrocks(Redis):
    def _command(self):
        options = {"bind": HOST, "port": self.port, "dir": self.folder, "workers": 2}
        pairs = ((f"--{name}", str(value)) for name, value in options.items())
        return [conda_program("kvrocks"), *(word for pair in pairs for word in pair)]


class SeaweedFS(Service):
    """An S3-compatible store with one bucket. It holds writes back for its first 15 seconds."""

    KEY, SECRET = "hushfind", "a/secret"

    def join(self, ports):
        """Use the server that another process has launched, and return once it answers."""
        self.ports, self.port = ports, ports["s3.port"]
        eventually(self._answers)
        return self

    def new_url(self):
        """Return the URL of an empty part of the bucket."""
        return f"http://hushfind:a%2Fsecret@{HOST}:{self.port}/tests/{secrets.token_hex(6)}"

    def _command(self):
        credentials = [{"accessKey": self.KEY, "secretKey": self.SECRET}]
        user = {"name": "tests", "credentials": credentials, "actions": ["Admin", "Read", "Write"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [user]}))
        # A new master pauses for 15 s before it makes any volume but the first.
        (self.folder / "master.toml").write_text("[master.volume_growth]\ncopy_1 = 1\n")
        parts = ("master", "volume", "filer", "s3")
        self.ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
        self.ports |= {"s3.port": self.port, "s3.port.iceberg": 0}
        return [
            *(conda_program("weed"), "server", "-s3", "-s3.config=s3.json", "-dir=."),
            *(f"-ip={HOST}", f"-ip.bind={HOST}", "-master.telemetry=false", "-master.peers=none"),
            *("-master.volumeSizeLimitMB=256", "-volume.max=100", "-volume.minFreeSpace=0"),
            *("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"),
            *(f"-{name}={port}" for name, port in self.ports.items()),
        ]

    def _answers(self):
        """Writing a file through the filer makes the bucket, and shows that a volume is ready."""
        try:
            with httpx2.Client(trust_env=False, timeout=30) as client:
                client.get(f"http://{HOST}:{self.port}/status")
                ready = f"http://{HOST}:{self.ports['filer.port']}/buckets/tests/ready"
                return client.put(ready, content=b"ready").is_success
        except httpx2.TransportError:
            return False
