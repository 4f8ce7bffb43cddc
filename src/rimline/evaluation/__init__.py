"""Simulated users, who count the clicks that a tool needs on images whose objects are known."""
