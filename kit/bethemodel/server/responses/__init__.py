"""What the Responses API keeps on the server: stored responses and conversations."""
