"""One node of the cluster: where it is, whom to trust, and whether it is down."""

import asyncio
import ssl
import time
from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar

from elastic_transport import NodeConfig

from es_kw.errors import UsageError

Connection = TypeVar("Connection", bound=asyncio.Protocol)

CONNECT_TIMEOUT_S = 10
DOWN_S = 30  # A node that could not be reached is tried last for this long.
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Node:
    def __init__(self, config: NodeConfig) -> None:
        if "authorization" in config.headers:
            raise UsageError(
                "The proxy holds no credentials: each caller sends its own. Take them out of --url."
            )
        self._config = config
        self._down_until = 0.0
        host = f"[{config.host}]" if ":" in config.host else config.host
        is_default_port = config.port == _DEFAULT_PORTS[config.scheme]
        self.host_header = (host if is_default_port else f"{host}:{config.port}").encode()
        self.prefix = config.path_prefix.encode()
        self._tls = None
        if config.scheme == "https" and not config.ssl_assert_fingerprint:
            self._tls = ssl.create_default_context(cafile=config.ca_certs)

    @property
    def is_down(self) -> bool:
        return time.monotonic() < self._down_until

    async def connect(self, protocol: Callable[[], Connection]) -> Connection:
        loop, config = asyncio.get_running_loop(), self._config
        if self._down_until:
            self._mark_down()  # Other requests need not wait to find out as well.
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                if config.ssl_assert_fingerprint and not self._tls:
                    self._tls = await self._trusting_only(config.ssl_assert_fingerprint)
                _, connection = await loop.create_connection(
                    protocol, config.host, config.port, ssl=self._tls
                )
        except OSError:
            self._mark_down()
            raise
        self._down_until = 0.0
        return connection

    def _mark_down(self) -> None:
        self._down_until = time.monotonic() + DOWN_S

    async def _trusting_only(self, fingerprint: str) -> ssl.SSLContext:
        """Anyone can show the certificate, so later handshakes are verified against it."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        transport, _ = await asyncio.get_running_loop().create_connection(
            asyncio.Protocol, self._config.host, self._config.port, ssl=context
        )
        # Public only from Python 3.13.
        chain = transport.get_extra_info("ssl_object")._sslobj.get_unverified_chain() or ()
        transport.abort()
        for certificate in chain:
            encoded = ssl.PEM_cert_to_DER_cert(certificate.public_bytes())
            if sha256(encoded).hexdigest() == fingerprint.replace(":", "").lower():
                context.verify_mode = ssl.CERT_REQUIRED
                context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # It need not be a root.
                context.load_verify_locations(cadata=encoded)
                return context
        error = ssl.SSLError()
        error.reason = "no certificate has the fingerprint"
        raise error
