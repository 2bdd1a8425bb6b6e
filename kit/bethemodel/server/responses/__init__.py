"""The routes of the Responses API, and what it keeps on the server: stored responses and conversations."""
