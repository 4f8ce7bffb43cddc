"""What the two sides of a boundary look like."""
