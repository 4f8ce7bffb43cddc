"""What a click means: the wire, the grower, and edits to a finished outline."""
