"""The two published methods, kept as they were described. See docs/methods.md."""
