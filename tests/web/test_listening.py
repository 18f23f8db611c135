import socket

from medslot.web.server import LOOPBACK, listen


def test_answers_are_sent_without_delay():
    with listen(LOOPBACK, 0) as listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as end:
        assert end.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
