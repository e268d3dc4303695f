"""The way to the service, which never carries a token in clear beyond this machine unasked."""

from ipaddress import ip_address

import grpc


def is_local(address: str) -> bool:
    """Reports whether an address is sure to be on this machine."""
    if address.startswith(("unix:", "unix-abstract:")):
        return True
    host = address.removeprefix("dns:///").rpartition(":")[0].strip("[]")
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def open_channel(address: str, private: bool) -> grpc.Channel:
    """Opens a channel, by TLS if what it carries is private and may leave this machine."""
    options: list[tuple[str, object]] = [("grpc.lb_policy_name", "round_robin")]
    if is_local(address):
        options.append(("grpc.enable_http_proxy", 0))  # a proxy may be elsewhere
    elif private:
        return grpc.secure_channel(address, grpc.ssl_channel_credentials(), options)
    return grpc.insecure_channel(address, options)
