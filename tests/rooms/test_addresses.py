from ipaddress import ip_network

import pytest

from rooms.addresses import address_group, client_address


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("203.0.113.5", "198.51.100.1", "203.0.113.5"),
        ("127.0.0.1", "", "127.0.0.1"),
        ("127.0.0.1", "198.51.100.1, 203.0.113.5", "203.0.113.5"),
        ("127.0.0.1", "198.51.100.1,203.0.113.5 , 127.0.0.9", "203.0.113.5"),
        ("::ffff:127.0.0.1", "2001:DB8::1", "2001:db8::1"),
        ("127.0.0.1", "198.51.100.1, <script>", "127.0.0.1"),
    ],
)
def test_the_client_is_the_rightmost_hop_that_is_no_proxy(settings, peer, forwarded_for, client):
    settings.PROXIES = [ip_network("127.0.0.0/8")]
    assert client_address(peer, forwarded_for) == client


def test_without_listed_proxies_the_header_is_ignored():
    assert client_address("127.0.0.1", "203.0.113.5") == "127.0.0.1"


def test_an_ipv6_network_of_64_bits_is_one_address():
    assert address_group("2001:db8::1") == address_group("2001:db8::ffff:2")
    assert address_group("2001:db8::1") != address_group("2001:db8:0:1::1")
