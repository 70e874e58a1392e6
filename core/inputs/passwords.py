"""The `name:password@` in an address serves its request, and goes nowhere else.

An `Input` takes it out of every address that comes in, and only the browser's tab is given it.
"""

import re
from typing import Any

# A password may hold an unescaped `@`, `/`, `?` or `#`. A port or an IPv6 address is not the start of one.
_LOGIN = re.compile(r"(\s*[a-zA-Z][\w+.-]*://)((?:[^/?#:@\[\s]*:(?!\d+[/?#])[^@\s]*@)?(?:[^/?#\n]*@)?)")


def login_in(address: str) -> str:
    """Return `name:password` as the address writes it, or nothing. A name alone may be a token, so it counts too."""
    found = _LOGIN.match(address)
    return found[2].removesuffix("@") if found else ""


def without_login(address: str) -> str:
    """Text that is no address is returned as it is."""
    found = _LOGIN.match(address)
    return found[1] + address[found.end() :] if found else address


def without_logins(value: Any) -> Any:
    """Take the login out of each address in a JSON value."""
    if isinstance(value, dict):
        return {name: without_logins(one) for name, one in value.items()}
    if isinstance(value, list):
        return [without_logins(one) for one in value]
    return without_login(value) if isinstance(value, str) else value
