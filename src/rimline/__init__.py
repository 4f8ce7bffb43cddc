"""Outline an object in an image from a few clicks on its boundary.

Points are `(x, y)` floats, with whole numbers at pixel centres. An image is a NumPy array,
`(rows, columns)` or `(rows, columns, channels)`, of any real type and range.
"""

import lazy_loader

# The names are listed in __init__.pyi and load on first use, so importing rimline is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
