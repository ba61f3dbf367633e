"""codeheat's Prefect tasks, in the order of a run.

`prepare` the data folder; `find_unchanged` projects and `cool` them; `measure` each other one; `compare` them all.
"""

import codeheat.runtime  # noqa: F401  (turns telemetry off before Prefect is imported)
from codeheat.tasks.portfolio import compare, prepare
from codeheat.tasks.project import measure
from codeheat.tasks.unchanged import cool, find_unchanged

__all__ = ["compare", "cool", "find_unchanged", "measure", "prepare"]
