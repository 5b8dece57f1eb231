"""Where phones can reach this machine."""

from ipaddress import IPv4Address, ip_address

LOOPBACK = "127.0.0.1"

# Wi-Fi and Ethernet, ahead of the bridges and tunnels that containers and VPNs add.
_PHYSICAL = ("wl", "en", "eth")


def local_address() -> str:
    """This machine's address on the local network, or LOOPBACK when it is on none."""
    import ifaddr

    found = [
        (not adapter.name.startswith(_PHYSICAL), IPv4Address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    ]
    usable = [each for each in found if not (each[1].is_loopback or each[1].is_link_local)]
    return str(min(usable, key=lambda each: each[0])[1]) if usable else LOOPBACK


def address_towards_network(listening_on: str) -> str:
    """A table that listens only to its own machine does not look for devices beyond it."""
    address = ip_address(listening_on)
    if address.is_loopback:
        return LOOPBACK
    return local_address() if address.is_unspecified or address.version == 6 else listening_on
