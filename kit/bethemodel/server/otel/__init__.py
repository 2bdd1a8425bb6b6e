"""Sending a span for each turn to an OpenTelemetry collector."""
