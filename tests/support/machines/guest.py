"""One Debian guest under QEMU's software emulation, which boots the user data on its NoCloud disk."""

import json
import shutil
import socket
import subprocess
import time
import uuid

from support.machines import lan
from support.machines.debian import guest_system
from support.machines.kept import call

# Emulated vector and AES instructions are slower than the plain code that programs run without them.
_CPU = "Nehalem"
_KERNEL = [
    *("root=/dev/vda", "rw", "console=ttyS0", "quiet", "net.ifnames=0"),
    # The rest is for speed. Emulation makes each timer and each switch of threads dear, and translates code by address.
    *("highres=off", "norandmaps", "systemd.setenv=GOMAXPROCS=1", "systemd.setenv=GOGC=400", "tsc=reliable"),
    *("mitigations=off", "init_on_alloc=0", "nowatchdog", "audit=0", "psi=0", "cryptomgr.notests"),
    "systemd.ssh_auto=no",
]
_SAVED = "saved"


class Guest:
    def __init__(self, rig, name, number, cpus=1):
        self.rig, self.name, self.number, self.address = rig, name, number, lan.address(number)
        self.cpus = cpus
        self.folder = rig.folder / lan.tap(number)
        self.disk = self.folder / "disk.qcow2"
        self.process = None

    def boot(self, base, user_data, vendor_data="", more_disks=()):
        """Start from the disk `base`, which stays as it is."""
        seed = self.folder / "seed"
        seed.mkdir(parents=True)
        call("qemu-img", "create", "-q", "-f", "qcow2", "-F", base.suffix[1:], "-b", base, self.disk)
        # Each provider's templates read the machine's name under another of these keys.
        names = dict.fromkeys(["instance-id", "local-hostname", "local_hostname", "hostname", "name"], self.name)
        link = {
            "addresses": [f"{self.address}/{lan.PREFIX}"],
            "routes": [{"to": "0.0.0.0/0", "via": lan.GATEWAY}],
            "link-local": [],
        }
        (seed / "meta-data").write_text(json.dumps(names | {"uuid": str(uuid.uuid4())}))
        (seed / "network-config").write_text(json.dumps({"version": 2, "ethernets": {"eth0": link}}))
        (seed / "user-data").write_text(user_data)
        (seed / "vendor-data").write_text(vendor_data)
        call("genisoimage", "-quiet", "-J", "-R", "-V", "cidata", "-o", self.folder / "seed.iso", seed)
        return self._start(more_disks)

    def save(self, folder):
        """Copy its memory and disks to a new folder. It must be paused."""
        self.monitor(f"savevm {_SAVED}")
        folder.mkdir()
        for name in ("disk.qcow2", "seed.iso"):
            shutil.copy(self.folder / name, folder)

    def restore(self, folder):
        """Go on where `save` left a guest. Its clock is behind until `set_clock`."""
        shutil.copytree(folder, self.folder)
        return self._start((), "-loadvm", _SAVED)

    def _start(self, more_disks, *more):
        system = guest_system()
        drives = [f"file={self.disk},cache=unsafe", f"file={self.folder}/seed.iso,format=raw,readonly=on"]
        drives += [f"file={path},format=raw,cache=unsafe" for path in more_disks]
        mac = f"52:54:00:00:00:{self.number}"
        self.process = self.rig.start(
            [
                *("qemu-system-x86_64", "-nodefaults", "-display", "none", "-accel", "tcg"),
                *("-cpu", _CPU, "-smp", self.cpus, "-m", "3072", "-device", "virtio-rng"),
                *("-kernel", system / "kernel", "-initrd", system / "initrd", "-append", " ".join(_KERNEL)),
                *("-serial", f"file:{self.folder}/console.log", "-qmp", f"unix:{self.folder}/qmp,server,nowait"),
                *("-nic", f"tap,ifname={lan.tap(self.number)},script=no,downscript=no,model=virtio,mac={mac}"),
                *(word for drive in drives for word in ("-drive", f"{drive},if=virtio")),
                *more,
            ]
        )
        return self

    def stop(self):
        """Pull the plug."""
        self.rig.stop(self.process)

    def monitor(self, command):
        """Give QEMU's monitor a command that prints nothing when it succeeds."""
        requests = [
            {"execute": "qmp_capabilities"},
            {"execute": "human-monitor-command", "arguments": {"command-line": command}, "id": 1},
        ]
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self.folder / "qmp"))
            connection.sendall("".join(map(json.dumps, requests)).encode())
            answer = next(reply for reply in map(json.loads, connection.makefile()) if "id" in reply)
        assert answer.get("return") == "", answer

    @property
    def ssh(self):
        """The start of a command that runs on the guest as root."""
        options = {
            "BatchMode": "yes",
            "ConnectTimeout": 60,
            "ControlMaster": "auto",
            "ControlPath": self.folder / "ssh",
            "ControlPersist": 60,
            "IdentityFile": guest_system() / "key",
            "KexAlgorithms": "curve25519-sha256",
            "LogLevel": "ERROR",
            "ServerAliveInterval": 20,
            "StrictHostKeyChecking": "no",
            "UserKnownHostsFile": "/dev/null",
        }
        return ["ssh", "-F", "none", *(f"-o{key}={value}" for key, value in options.items()), f"root@{self.address}"]

    def run(self, script, text=""):
        """What a shell script prints on the guest, given `text` as its input. It must succeed."""
        return call(*self.ssh, f"set -e; {script}", input=text, timeout=1800)

    def succeeds(self, script):
        """False also while the guest does not answer."""
        command = ["timeout", "120", *self.ssh, script]
        return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL).returncode == 0

    def wait_until(self, what, script, seconds=1800):
        self.rig.wait_for(f"{self.name}: {what}", lambda: self.succeeds(script) or time.sleep(3), seconds)

    def wait_for_cloud_init(self):
        self.wait_until("the end of cloud-init", "test -e /run/cloud-init/result.json")

    def set_clock(self):
        self.wait_until("a login", "true")
        self.run(f"date --set @{time.time()}")

    def reboot(self):
        before = self.run("cat /proc/sys/kernel/random/boot_id").strip()
        self.run("systemctl reboot --no-block")
        self.wait_until("another boot", f"! grep -q {before} /proc/sys/kernel/random/boot_id")
        self.wait_for_cloud_init()

    @property
    def log(self):
        """What the commands of the user data printed."""
        return self.run("cat /var/log/cloud-init-output.log")

    @property
    def console(self):
        return (self.folder / "console.log").read_text(errors="replace")[-4000:]
