"""Readers and writers, one format a file: the only place with half-pixel shifts and axis swaps."""
