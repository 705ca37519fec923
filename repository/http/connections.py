"""Gives requests connections that reach only the addresses that the guard permits, with a deadline on each reply."""

import http.client
import io
import socket
import time
from typing import Any

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import NewConnectionError
from urllib3.util.connection import create_connection

from repository.http import guard

REPLY_SECONDS = 30
MIN_BYTES_PER_SECOND = 50_000
"""A reply that arrives at this rate may take longer than REPLY_SECONDS, up to MAX_REPLY_SECONDS."""
MAX_REPLY_SECONDS = 600
_OPEN_HOSTS = 64


class _Deadline(io.RawIOBase):
    """A socket's timeout starts again with each byte, so alone it never ends a reply that drips."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._start = time.monotonic()
        self._received = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if time.monotonic() - self._start > min(
            REPLY_SECONDS + self._received / MIN_BYTES_PER_SECOND, MAX_REPLY_SECONDS
        ):
            raise TimeoutError
        count = self._stream.readinto(buffer)
        self._received += count or 0
        return count

    def close(self) -> None:
        self._stream.close()
        super().close()


class _Response(http.client.HTTPResponse):
    def begin(self) -> None:
        self.fp = io.BufferedReader(_Deadline(self.fp.detach()), 1 << 16)
        super().begin()


class _Connection(HTTPConnection):
    response_class = _Response
    private = False
    """Whether the address connected to is a private one."""

    def __init__(self, *arguments: Any, trusted: bool, resolver: guard.Resolver, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._trusted, self._resolver = trusted, resolver

    def _new_conn(self) -> socket.socket:
        if self.proxy:
            return super()._new_conn()
        try:
            *others, last = guard.permitted(self._dns_host, self._trusted, self._resolver)
            for address in others:
                try:
                    return self._connect_to(address)
                except OSError:
                    continue
            return self._connect_to(last)
        except (OSError, UnicodeError) as error:
            raise NewConnectionError(self, "no connection") from error

    def _connect_to(self, address: str) -> socket.socket:
        self.private = not guard.is_public(address)
        return create_connection((address, self.port), self.timeout, socket_options=self.socket_options)


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


class GuardedAdapter(HTTPAdapter):
    """Trusted and untrusted requests need an adapter each, or one would reuse the other's connections."""

    def __init__(self, trusted: bool, resolver: guard.Resolver) -> None:
        super().__init__(pool_connections=_OPEN_HOSTS)
        self._pools = {
            "http": lambda *place, **options: _Pool(*place, trusted=trusted, resolver=resolver, **options),
            "https": lambda *place, **options: _SecurePool(*place, trusted=trusted, resolver=resolver, **options),
        }
        self.poolmanager.pool_classes_by_scheme = self._pools

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **options)
        if proxy.startswith("http"):  # SOCKS has connections of its own
            manager.pool_classes_by_scheme = self._pools
        return manager
