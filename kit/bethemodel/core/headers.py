"""The names of the headers by which the kit's own clients tell the desk about themselves."""

NO_TIMEOUT_HEADER = "x-bethemodel-patient"  # the client never times out, so it needs no heartbeats
PURPOSE_HEADER = "x-bethemodel-purpose"  # "compaction" on a request for a summary
PARENT_HEADER = "x-bethemodel-parent"  # from a worker: the session id of the agent that delegated to it
ROLE_HEADER = "x-bethemodel-role"  # from a worker: its role
PROTOCOL_HEADER = "x-bethemodel-protocol"  # "text" when the agent reads tool calls out of the reply's text
