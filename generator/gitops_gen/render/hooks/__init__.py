"""A chart's hooks, where Helm is not there to run them. docs/reference/charts.md has the rules as a table.

A hook goes through patches/ as the chart wrote it. `select` then makes it an ordinary object, so that no engine orders
it and no hook can wait for nodes that are themselves waiting for the CNI. A hook that is a Job or a Pod is here called
a run. It runs again when it gets a new name.

- `selection` decides which hooks are delivered.
- `naming` decides when a run gets a new name.
- `waiters` puts a run's new name into the objects that refer to the run.
- `old_targets` supports patches that target a run by a name with a hash.
"""

from gitops_gen.render.hooks.naming import rename
from gitops_gen.render.hooks.selection import admit, select

__all__ = ["admit", "rename", "select"]
