"""A small cluster with no class, as somebody wrote it by hand, and repositories that are imported from it."""

from pathlib import Path

from gitops_gen.support import yamlio
from support.repo import EXAMPLES, URL, Repo, run

_FILES = {"plain": EXAMPLES / "running/shop.yaml", "with-class": Path(__file__).with_name("with-class.yaml")}


def definition(name="plain"):
    return yamlio.load_all(_FILES[name].read_bytes())


def named(objects, kind, name=None):
    (found,) = (obj for obj in objects if obj["kind"] == kind and name in (None, obj["metadata"]["name"]))
    return found


def imported(folder, objects, *flags, code=0):
    """The repository, and what the command printed."""
    (file := Path(folder, "input.yaml")).write_text(yamlio.dump_all(objects))
    result = run("import", file, "--output", Path(folder, "shop"), "--repo-url", URL, *flags, code=code)
    assert Path(folder, "shop").exists() == (code == 0)
    return Repo(Path(folder, "shop")), result.output.replace(f"{folder}/", "")


def edit(repo, name, old, new):
    text = repo.read(f"imported/{name}.yaml")
    assert old in text
    return repo.write(f"imported/{name}.yaml", text.replace(old, new))
