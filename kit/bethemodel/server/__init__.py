"""The HTTP side: routes, guards, waiting, and the thread that uvicorn runs in."""
