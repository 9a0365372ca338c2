"""A bad link: a loopback proxy in front of a test's own server, which delays, stalls and cuts."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Proxy:
    """Serves `url` at `self.url`. Bytes take `delay` seconds each way, and keep their order."""

    def __init__(self, url, delay=0.0):
        self.delay = delay
        self._target = urlsplit(url)
        assert self._target.hostname == "127.0.0.1"
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._flowing = {"up": asyncio.Event(), "down": asyncio.Event()}
        self._links = set()
        self._refusing = False

    def __enter__(self):
        self._thread.start()
        self._server = self._run(asyncio.start_server(self._join, "127.0.0.1", 0))
        port = self._server.sockets[0].getsockname()[1]
        self.url = self._target._replace(netloc=f"127.0.0.1:{port}").geturl()
        self.resume()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._server.close)
        self.cut()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def stall(self, *ways):
        """Hold what goes "up" to the server, "down" to the page, or both. The connections stay open."""

        async def stall():
            for way in ways or self._flowing:
                self._flowing[way].clear()

        self._run(stall())

    def cut(self):
        """Lose the connections with all that they hold, and refuse new ones."""

        async def cut():
            self._refusing = True
            for link in self._links:
                link.cancel()
            await asyncio.gather(*self._links, return_exceptions=True)

        self._run(cut())

    def resume(self):
        async def resume():
            self._refusing = False
            for flowing in self._flowing.values():
                flowing.set()

        self._run(resume())

    @contextmanager
    def stalled(self, *ways):
        self.stall(*ways)
        yield
        self.resume()

    @contextmanager
    def cut_off(self):
        self.cut()
        yield
        self.resume()

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(60)

    async def _join(self, reader, writer):
        self._links.add(link := asyncio.current_task())
        writers = [writer]
        try:
            with suppress(OSError, asyncio.CancelledError):
                if not self._refusing:
                    far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target.port)
                    writers.append(far_writer)
                    await asyncio.gather(
                        self._pass("up", reader, far_writer), self._pass("down", far_reader, writer)
                    )
        finally:
            self._links.discard(link)
            for each in writers:
                each.transport.abort()

    async def _pass(self, way, reader, writer):
        queue = asyncio.Queue()

        async def read():
            with suppress(OSError):
                while data := await reader.read(1 << 16):
                    queue.put_nowait((self._loop.time() + self.delay, data))
            queue.put_nowait((self._loop.time() + self.delay, b""))

        async def write():
            while True:
                due, data = await queue.get()
                await asyncio.sleep(due - self._loop.time())
                await self._flowing[way].wait()
                if not data:
                    return writer.close()
                writer.write(data)

        await asyncio.gather(read(), write())
