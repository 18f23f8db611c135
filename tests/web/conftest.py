import threading
from contextlib import ExitStack

import httpx2
import pytest

from medslot.web import server as web


@pytest.fixture
def started():
    """Serve an app on a free loopback port, and return a client of it."""
    with ExitStack() as stack:

        def start(app, **headers):
            listener = stack.enter_context(web.listen(web.LOOPBACK, 0))
            server = web.web_server(app)
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            client = httpx2.Client(base_url=web.address(listener), headers=headers, trust_env=False, timeout=60)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return stack.enter_context(client)

        yield start
