import pytest

from hushfind.fetcher.http.address_guard import non_public_kind


@pytest.mark.parametrize(
    ("kind", "addresses"),
    [
        (None, "93.184.216.34 2606:4700::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822"),
        ("loopback", "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 2002:7f00:1:: 64:ff9b::7f00:1"),
        ("link-local", "169.254.1.1 fe80::1 fe80::1%eth0 ::ffff:169.254.1.1"),
        ("multicast", "224.0.0.1 ff02::1 ff0e::1"),
        ("private", "10.0.0.1 172.16.0.1 192.168.0.1 100.64.0.1 0.0.0.0 255.255.255.255"),
        ("private", ":: fd00::1 ::ffff:100.64.0.1 2002:a00:1:: 64:ff9b::a00:1"),
        ("reserved", "::127.0.0.1 fec0::1 192.0.0.9"),
    ],
)
def test_an_address_is_judged_by_where_it_leads(kind, addresses):
    assert {non_public_kind(address) for address in addresses.split()} == {kind}
