"""Measurement: models, exact moments, limits and simulation. It never sees a claimed value."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported on first use, so that declaring a
# measure does not start Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
