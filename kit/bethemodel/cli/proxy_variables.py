"""Keeping the user's proxy out of the kit's way, without taking it from the programs that need it."""

import contextlib
import os
from collections.abc import Iterator


def names_in_use() -> list[str]:
    """Return the names of the variables that now hold a proxy's address."""
    names = [name for name in os.environ if name.lower() in ("all_proxy", "http_proxy", "https_proxy")]
    return [name for name in names if os.environ[name]]


def exempting_the_desk() -> dict[str, str]:
    """Return the variables that make a client go straight to a desk, and to what the user has exempted."""
    users_hosts = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if users_hosts == "*":
        hosts = "*"  # it means every host only when it stands alone
    elif users_hosts:
        hosts = f"127.0.0.1,{users_hosts}"
    else:
        hosts = "127.0.0.1"
    return {"NO_PROXY": hosts, "no_proxy": hosts}


@contextlib.contextmanager
def hidden() -> Iterator[None]:
    """Take the proxies' addresses out of the environment for the length of a block."""
    addresses = {name: os.environ.pop(name) for name in names_in_use()}
    try:
        yield
    finally:
        os.environ.update(addresses)
