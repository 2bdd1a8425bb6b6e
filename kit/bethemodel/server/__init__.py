"""The HTTP server. All of it runs in one event loop, on the thread that `thread.py` starts.

A request for the model goes down this list, and its reply comes back up:

    app.py         tidies the path, and picks the route
    endpoint.py    checks the API key, and turns an exception into the wire's error
    provider.py    has the steps of a turn, in order
    intake.py      reads the body, has the wire parse it, and makes the turn
    waiting.py     puts the turn in the inbox, and holds the client until the learner answers
    sending.py     has the wire write the reply, and sends it over the connection
"""
