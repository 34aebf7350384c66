"""A guest's disk, from Debian's and conda-forge's packages. It has what Cluster API expects of a machine's image."""

import functools
import os
import shutil
from pathlib import Path

from support.machines.kept import call, kept, place
from support.programs import program

SUITE = "trixie"
FILES = Path(__file__).with_name("guest")
PACKAGES = [
    *("linux-image-cloud-amd64", "systemd-sysv", "udev", "dbus", "kmod", "procps", "e2fsprogs", "sudo"),
    *("cloud-init", "netplan.io", "iproute2", "openssh-server", "openssl", "ca-certificates", "curl"),
    "systemd-timesyncd",
    *("containerd", "containernetworking-plugins", "iptables", "nftables", "conntrack"),
]
FIREWALL_PACKAGES = ["iptables", "nftables", "conntrack", "kmod", "busybox-static", "catatonit"]
# These would only take time from the rest.
_IDLE_UNITS = [
    "apt-daily.timer",
    "apt-daily-upgrade.timer",
    "dpkg-db-backup.timer",
    "e2scrub_reap.service",
    "getty.target",
]


def _bootstrap(target, packages, *options):
    no_manuals = "--dpkgopt=path-exclude=/usr/share/{}/*"
    slim = [no_manuals.format(name) for name in ("doc", "man", "locale")]
    # With our settings for Python, the guest could lack bytecode, and cloud-init would take minutes to compile itself.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    call("mmdebstrap", "--quiet", f"--include={','.join(packages)}", *slim, *options, SUITE, target, env=env)


@functools.cache
def guest_system():
    """A folder with `disk.raw`, `kernel`, `initrd`, and `key`, which logs in as root."""
    files = sorted(path for path in FILES.rglob("*") if path.is_file())
    programs = [program("kubeadm"), program("kubelet"), program("kubectl")]

    def make(folder):
        root = folder / "root"
        call("cp", "--archive", _packages() / "root", root)  # shutil would read its devices without end
        (root / "etc/resolv.conf").unlink()
        shutil.copytree(FILES, root, dirs_exist_ok=True)
        for path in programs:
            shutil.copy(path, root / "usr/bin")
        call("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", folder / "key")
        (folder / "key.pub").rename(root / "etc/ssh/root.pub")
        call("systemctl", f"--root={root}", "enable", "kubelet", "systemd-networkd")
        call("systemctl", f"--root={root}", "mask", *_IDLE_UNITS)
        for name, pattern in (("kernel", "vmlinuz-*"), ("initrd", "initrd.img-*")):
            shutil.copy(next((root / "boot").glob(pattern)), folder / name)
        call("mke2fs", "-q", "-t", "ext4", "-E", "lazy_itable_init=0", "-d", root, folder / "disk.raw", "12G")
        shutil.rmtree(root)

    return kept(place("system", Path(__file__), _packages().name, *files, *map(str, programs)), make)


def _packages():
    return kept(
        place("packages", SUITE, PACKAGES), lambda folder: _bootstrap(folder / "root", PACKAGES, "--variant=apt")
    )


def firewall_root():
    """The files of a small system with iptables, nft, busybox and a program that only waits, as a base for images."""
    folder = place("firewall", SUITE, FIREWALL_PACKAGES)
    return kept(folder, lambda folder: _bootstrap(folder / "root", FIREWALL_PACKAGES, "--variant=extract")) / "root"
