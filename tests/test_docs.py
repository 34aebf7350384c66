"""The manual's examples run, and print what the manual says.

Each page gets an empty folder with a copy of examples/. In order:
- a `console` block runs each `$ ` line, and the lines below it must be its whole output. A line of `...` stands for any
  lines, and `...` in a line for any text. A command must succeed unless it ends in `# exits N`;
- a block with `title="PATH"` is written to that path, or with `merge` merged into the cluster.yaml there.
Other blocks are not run here. Tests with a server take an `sh` block with `support.manual.script_in`.
"""

import os
import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from gitops_gen.spec.layers.editing import edit
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.support import yamlio
from support.programs import program
from support.repo import EXAMPLES, EXECUTABLE, PROJECT

PAGES = sorted([*PROJECT.glob("*.md"), *PROJECT.glob("docs/**/*.md"), EXAMPLES / "README.md"])
BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
IDENTITY = {
    f"GIT_{who}_{what}": "docs@example.invalid" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
}


def name_of(page):
    return page.relative_to(PROJECT).as_posix()


def run_command(command, expected, folder, env):
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        stdin=subprocess.DEVNULL,
    )
    wanted = re.search(r"# exits (\d)$", command)
    assert done.returncode == (int(wanted[1]) if wanted else 0), f"$ {command}\n{done.stdout}"
    assert is_shown(done.stdout, expected), f"$ {command}\n{done.stdout}"


def is_shown(output, shown):
    patterns = (
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.rstrip().split("..."))) + r"\n"
        for line in shown
    )
    return bool(re.fullmatch("".join(patterns), "".join(f"{line.rstrip()}\n" for line in output.splitlines())))


def test_output_that_is_cut_must_be_marked():
    output = "POOL ROLE\ngeneral worker\n"
    cuts = [["general"], ["general worker"], [], ["...", "general ..."], ["POOL ROLE", "general worker"]]
    assert [is_shown(output, shown) for shown in cuts] == [False, False, False, True, True]


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()], ids=name_of)
def test_the_examples_run(page, tmp_path, crds):
    folder, tools = tmp_path / "work", tmp_path / "bin"
    shutil.copytree(EXAMPLES, folder / "examples")
    tools.mkdir()
    (tools / "gitops-gen").write_text(f'#!/bin/sh\nexec {shlex.join(EXECUTABLE)} "$@"\n')
    (tools / "gitops-gen").chmod(0o755)
    program("helm")  # installing it would add a line to the output
    (tools / "kustomize").symlink_to(program("kustomize"))
    env = os.environ | IDENTITY | {"COLUMNS": "120", "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    for language, options, text in BLOCK.findall(page.read_text()):
        if title := re.search(r'title="([^"]+)"', options):
            path = folder / title[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            if options.endswith(" merge"):
                text = edit(path.read_text(), [Setting((), yamlio.read_mapping(text, name_of(page)))])
            path.write_text(text)
        elif language == "console":
            for step in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *expected = step.splitlines()
                if command.startswith("cd ") and "&&" not in command:
                    folder = (folder / command[3:]).resolve()
                else:
                    run_command(command, expected, folder, env)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", BLOCK.sub("", page.read_text()))
    for target, anchor in links:
        path = Path(page.parent, target) if target else page
        assert path.exists(), f"{target} is not there"
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^-\w]", "", heading.lower().replace(" ", "-")) for heading in headings
        ]


def test_the_picture_shows_what_plan_prints(request):
    script = runpy.run_path(str(PROJECT / "docs/plan_picture.py"))
    if request.config.getoption("--update-golden"):
        script["PICTURE"].write_text(script["picture"](), "utf-8")
    assert script["PICTURE"].read_text("utf-8") == script["picture"]()
