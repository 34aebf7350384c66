"""Where upstream's controllers are, and the Redis that Argo CD needs."""

import os
import shutil
from pathlib import Path

import pytest

from gitops_gen.support.programs.pins import Pin

SETTING = "GITOPS_GEN_CONTROLLERS"
REDIS = Pin("redis-server", "redis-server", "8.8.0", ("--version",), (7,), (9,))


def controller(name):
    folder = os.environ.get(SETTING)
    if not folder or not Path(folder, name).is_file():
        pytest.skip(f"set {SETTING} to a folder that holds {name}")
    return Path(folder, name).absolute()


def use_chart(repo, addon):
    """Give the add-on a copy of upstream's chart, which is the folder `ADDON-chart` beside the programs."""
    shutil.copytree(controller(f"{addon}-chart/Chart.yaml").parent, repo.root / addon)
    return repo.set(f"addons.{addon}.chart=./{addon}")
