"""Bytes to records and records to bytes, one module a format."""
