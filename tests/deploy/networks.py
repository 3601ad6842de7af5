"""Network namespaces that lead nowhere but to each other, and end with their last process."""

import ctypes
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.needs import program

CLONE_NEWNET = 0x40000000
OWN = "/proc/thread-self/ns/net"


class Network:
    def __init__(self):
        if sys.platform != "linux":
            pytest.skip("needs Linux's network namespaces")
        self._libc = ctypes.CDLL(None, use_errno=True)
        with ExitStack() as stack:
            before = os.open(OWN, os.O_RDONLY)
            stack.callback(os.close, before)
            if self._libc.unshare(CLONE_NEWNET):
                pytest.skip(f"cannot make a network namespace: {os.strerror(ctypes.get_errno())}")
            stack.callback(self._join, before)
            self._handle = os.open(OWN, os.O_RDONLY)
        self.ip("link set lo up")

    def close(self):
        os.close(self._handle)

    @contextmanager
    def entered(self):
        """Put here the sockets, threads and processes that this thread makes in the block."""
        before = os.open(OWN, os.O_RDONLY)
        self._join(self._handle)
        try:
            yield
        finally:
            self._join(before)
            os.close(before)

    def ip(self, command):
        with self.entered():
            subprocess.run([program("ip"), *command.split()], check=True)

    def connect(self, own_address, other, other_address):
        """Lay a cable, called `wire` at both ends. This end is left unplugged."""
        self.ip(
            f"link add wire type veth peer name wire netns /proc/{os.getpid()}/fd/{other._handle}"
        )
        self.ip(f"address add {own_address}/24 dev wire")
        other.ip(f"address add {other_address}/24 dev wire")
        other.ip("link set dev wire up")

    def _join(self, handle):
        if self._libc.setns(handle, CLONE_NEWNET):
            raise OSError(ctypes.get_errno(), "Cannot enter the network namespace")
