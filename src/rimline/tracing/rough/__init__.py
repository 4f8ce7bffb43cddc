"""From rough outlines to true ones: on one image, and from slice to slice."""
