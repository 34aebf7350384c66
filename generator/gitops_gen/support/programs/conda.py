"""A script that installs one conda package: `conda.py SPEC PREFIX CACHE`, with the channel on standard input.

It runs in a process of its own because py-rattler starts native threads and wants its own event loop,
and the caller may be inside another loop or about to fork. The channel is not an argument, because a mirror's address
can hold a login.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(channel: str, spec: str, prefix: Path, cache: Path) -> None:
    records = await rattler.solve(
        [channel],
        [spec],
        gateway=rattler.Gateway(cache_dir=cache / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, prefix, cache_dir=cache / "packages", execute_link_scripts=False, show_progress=False
    )


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.stdin.read(), sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    except Exception as error:  # py-rattler's errors share no base class
        print(" ".join(str(error).split()), file=sys.stderr, flush=True)  # noqa: T201
        os._exit(1)
    os._exit(0)  # py-rattler's threads can crash an interpreter that shuts down around them
