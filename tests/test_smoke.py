import socket

import pytest

from support import network


def test_a_second_render_changes_nothing(new):
    assert new().run("render").stdout == "Up to date.\n"


@pytest.mark.isolated
def test_the_private_network_has_only_loopback(rig, tmp_path):
    network.add_address("10.128.0.5")
    network.resolve(tmp_path, {"a.svc": "10.128.0.5"})
    assert socket.gethostbyname("a.svc") == "10.128.0.5"
    assert [name for _, name in socket.if_nameindex() if name.startswith("e")] == []
