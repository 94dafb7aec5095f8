"""Makes a rendered page's requests for it, so that they meet the same scope, guard, pace and credentials as ours."""

from gleanery.crawl.http.client import Client, redirect_of, too_many_redirects
from gleanery.crawl.http.transport import Request, Response
from gleanery.crawl.results import FetchError, Reason

_CACHE_BYTES = 64 * 2**20


class Relay:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._assets: dict[str, Response] = {}
        self._cached_bytes = 0

    def is_on_site(self, url: str) -> bool:
        return url in self._client.scope

    async def send(self, request: Request, is_asset: bool) -> Response:
        """Make one request. An asset is a script or a style sheet: it is fetched once, and without the delay."""
        if not is_asset:
            return await self._send(request, is_asset)
        if (response := self._assets.get(request.url)) is None:
            response = await self._send(request, is_asset)
            if response.status < 400 and response.status != 304 and self._cached_bytes < _CACHE_BYTES:
                self._assets[request.url] = response
                self._cached_bytes += len(response.body)
        return response

    async def asset(self, request: Request) -> Response:
        """Return the answer at the end of the redirects."""
        limit = self._client.settings.limits.redirects
        for _ in range(limit + 1):
            response = await self.send(request, is_asset=True)
            if (destination := redirect_of(response)) is None:
                return response
            request = request._replace(url=destination)
        raise too_many_redirects(limit)

    async def _send(self, request: Request, is_asset: bool) -> Response:
        client = self._client
        if request.url not in client.scope:
            # Public sites keep scripts and data on other hosts. A private one's addresses are nobody else's business.
            if await client.transport.guard.site_is_private():
                raise FetchError(Reason.OFF_SITE, "a private site's pages may use only the hosts in allow_hosts")
            return await client.transport.send(request)
        await client.admit(request.url)
        host = client.host(request.url)
        if not is_asset:
            return await host.request(request)
        async with host.pace.slots:
            await host.pace.turn(spaced=False)
            response = await client.transport.send(request)
        host.obey_retry_after(response)
        return response
