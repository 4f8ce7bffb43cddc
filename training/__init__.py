"""Trains the scorer that ships in the wheel. See docs/training.md."""
