"""What the query tree can express, whether its compiler is right, and what that costs."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tests" / "support"))
