"""Wires: the API formats that the desk speaks.

A wire turns one provider's JSON into a `Request`, and a `Reply` back into that provider's JSON. `definition.py` says
what a wire consists of, and `registry.py` lists them. Each has a package with these modules:

    reading.py       a request's body  -> Request
    writing.py       Reply             -> a response's body
    streaming.py     Reply             -> server-sent events
    translating.py   any Request       -> a request's body

What a wire sends to a client is read by programs, so it is never put into another language.
"""
