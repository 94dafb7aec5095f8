"""Keeps a public site from leading us to private, loopback and link-local addresses."""

import socket
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.resolver import ThreadedResolver

from gleanery.crawl.http.pace import Pace
from gleanery.crawl.results import FetchError, Reason
from gleanery.crawl.settings import CrawlSettings

# IPv6 ranges whose last 32 bits are an IPv4 address: mapped, compatible and NAT64.
_CARRYING_IPV4 = [ip_network(network) for network in ("::ffff:0:0/96", "::/96", "64:ff9b::/96")]


def is_private(address: str) -> bool:
    found = ip_address(address)
    if isinstance(found, IPv6Address):
        if found.is_site_local:
            return True
        carries = any(found in network for network in _CARRYING_IPV4)
        found = IPv4Address(int(found) & 0xFFFF_FFFF) if carries else found.sixtofour or found
    return not found.is_global or found.is_multicast


@dataclass(frozen=True)
class Network:
    """How names are resolved, which addresses count as private, and what keeps the pace of a host."""

    resolver: AbstractResolver = field(default_factory=ThreadedResolver)
    is_private: Callable[[str], bool] = is_private
    pace_of: Callable[[str, CrawlSettings], Pace] = lambda host, settings: Pace(settings)


class Guard(AbstractResolver):
    """A host may be private only if the user named it and it was private when first seen, or if the site itself is.

    As the connector's resolver it checks the very addresses that are connected to, so a name can't change in between.
    """

    def __init__(self, start_hosts: Iterable[str], allowed_hosts: Iterable[str], network: Network) -> None:
        self._start_hosts = set(start_hosts)
        self._named = self._start_hosts | set(allowed_hosts)
        self._network = network
        self._was_private: dict[str, bool] = {}
        self.proxies: set[str] = set()

    async def check(self, host: str) -> None:
        """For what the connector does not resolve: a literal address, or a host that a proxy is to reach."""
        if host not in self._named and await self.leads_to_private(host):
            await self._refuse_unless_trusted(host)

    async def site_is_private(self) -> bool:
        for host in self._start_hosts - self._was_private.keys():
            self._was_private.setdefault(host, await self.leads_to_private(host))
        return bool(self._start_hosts) and all(self._was_private[host] for host in self._start_hosts)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        found = await self._network.resolver.resolve(host, port, family)
        public = [entry for entry in found if not self._network.is_private(entry["host"])]
        if host in self._named:
            self._was_private.setdefault(host, not public)
        if public:
            return public
        if host not in self.proxies:
            await self._refuse_unless_trusted(host)
        return found

    async def close(self) -> None:
        await self._network.resolver.close()

    async def _refuse_unless_trusted(self, host: str) -> None:
        if not self._was_private.get(host) and not await self.site_is_private():
            raise FetchError(Reason.PRIVATE_ADDRESS, f"{host} is a private address, and the site is a public one")

    async def leads_to_private(self, host: str) -> bool:
        try:
            return self._network.is_private(str(ip_address(host)))
        except ValueError:
            pass
        try:
            found = await self._network.resolver.resolve(host, 0, socket.AF_UNSPEC)
        except (OSError, UnicodeError):
            return False  # connecting will report it, unless a proxy knows the name
        return all(self._network.is_private(entry["host"]) for entry in found)
