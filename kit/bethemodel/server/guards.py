"""Who may call what. The API takes the key, and the desk's own routes take the token."""

import hmac

from starlette.requests import Request

from bethemodel.core.reply import RequestError


def matches(offered: object, secret: str) -> bool:
    return isinstance(offered, str) and hmac.compare_digest(offered.encode(errors="replace"), secret.encode())


def require_key(request: Request, api_key: str) -> None:
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    offers = (bearer.strip() if scheme.lower() == "bearer" else None, request.headers.get("x-api-key"))
    if not any(matches(offer, api_key) for offer in offers):
        # The offered key is never echoed: it may be a real one that a client picked up from the environment.
        problem = "is not this desk's" if any(offers) else "is missing"
        raise RequestError(401, f"The API key {problem}. Send desk.api_key as a Bearer token or as x-api-key.")
