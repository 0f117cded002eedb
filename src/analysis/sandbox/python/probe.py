"""Looks for the packages without the second it takes to load them."""

import sys
from importlib.util import find_spec

missing = [name for name in ("pandas", "numpy") if not find_spec(name)]
if missing:
    sys.exit(f"/usr/bin/python3 lacks {' and '.join(missing)}")
print("ready", end="")
