"""Loopback sites for benchmarks. Another process serves them, so that their CPU time is nobody's."""

import asyncio
import multiprocessing
import socket
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager

from aiohttp import web

Handler = Callable[[web.BaseRequest], Awaitable[web.Response]]


@contextmanager
def served_on_ports(handler: Handler, ports: int = 1) -> Iterator[list[str]]:
    """A root URL for each port."""
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(ports)]
        roots = [f"http://127.0.0.1:{listener.getsockname()[1]}/" for listener in listeners]
        server = multiprocessing.Process(target=_serve, args=(handler, listeners), daemon=True)
        server.start()
    try:
        yield roots
    finally:
        server.kill()
        server.join()


def _serve(handler: Handler, listeners: list[socket.socket]) -> None:
    async def serve() -> None:
        runner = web.ServerRunner(web.Server(handler, access_log=None))
        await runner.setup()
        for listener in listeners:
            await web.SockSite(runner, listener).start()
        await asyncio.Event().wait()

    asyncio.run(serve())
