"""The default tracers: side models and a small scorer price the steps of the shared search."""
