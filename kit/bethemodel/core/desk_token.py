"""The secret that opens a desk's page. It has a prefix, so that it can be found and kept out of a recording."""

import re
import secrets

DESK_TOKEN_PATTERN = re.compile(r"btmdesk_[0-9a-f]{48}")


def new_desk_token() -> str:
    """Make a random token that matches DESK_TOKEN_PATTERN."""
    return f"btmdesk_{secrets.token_hex(24)}"
