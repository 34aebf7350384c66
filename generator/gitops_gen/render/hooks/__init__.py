"""A chart's hooks, where Helm is not there to run them. docs/reference/charts.md has the rules as a table.

A hook goes through patches/ as the chart wrote it. `select` then makes it an ordinary object, so that no engine
orders anything and nothing can wait for nodes that wait for the CNI. A Job or a Pod, here called a run, runs again by
getting a new name.

- `selection` decides which hooks are delivered.
- `naming` decides when a run gets a new name.
- `waiters` makes the objects that name a run follow it.
- `old_targets` keeps the patches working that aim at a name with a hash.
"""

from gitops_gen.render.hooks.naming import rename
from gitops_gen.render.hooks.selection import admit, select

__all__ = ["admit", "rename", "select"]
