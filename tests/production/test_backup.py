"""The backup job's own commands, against real etcd and an S3 server, and its alerts in real Prometheus."""

import json
import subprocess
import time
import urllib.request

import pytest

from gitops_gen.features.etcd_data.backup import longest_gap
from gitops_gen.review.rig.servers import free_port
from gitops_gen.support import yamlio
from support.controllers.authority import Authority
from support.https import Site
from support.programs import program
from support.s3 import LOGIN, serve_s3

HOUR, DAY = 3600, 86400
METRIC = "etcd_backup_last_success_timestamp_seconds"


class Job:
    """Runs the CronJob's containers as processes, with a folder of the test in place of each volume."""

    def __init__(self, rig, new, tmp_path):
        self.rig, self.folder, self.authority = rig, tmp_path, Authority(tmp_path / "authority")
        self.bucket = tmp_path / "s3/etcd/clusters/demo"
        self.bucket.mkdir(parents=True)
        port = serve_s3(rig, tmp_path / "s3", self.authority)
        s3 = f"{{bucket: etcd, prefix: clusters/demo/, endpoint: 'https://127.0.0.1:{port}', secretRef: s3}}"
        repo = new(f"controlPlane: {{backup: {{keep: 2, s3: {s3}}}}}")
        self.pod = repo.one("CronJob", "gitops-gen-backup")["spec"]["jobTemplate"]["spec"]["template"]["spec"]
        self.volumes = {"work": tmp_path / "work", "metrics": tmp_path / "metrics", "ca": self.authority.folder}
        self.volumes |= {"cacert": self.authority.ca, "cert": self.authority.cert, "key": self.authority.key}
        for name in ("work", "metrics"):
            self.volumes[name].mkdir()
        self.etcd = self.start_etcd("original")
        self.metric = self.volumes["metrics"] / "etcd-backup.prom"

    def start_etcd(self, data):
        url, own = f"https://127.0.0.1:{free_port()}", self.authority
        tls = [f"--cert-file={own.cert}", f"--key-file={own.key}", f"--trusted-ca-file={own.ca}", "--client-cert-auth"]
        urls = [f"--listen-client-urls={url}", f"--advertise-client-urls={url}"]
        peers = f"--listen-peer-urls=http://127.0.0.1:{free_port()}"
        self.rig.start([program("etcd"), f"--data-dir={self.folder / data}", *urls, peers, *tls])
        self.rig.wait_for("etcd", lambda: self.etcdctl(url, "get", "a").returncode == 0)
        return url

    def etcdctl(self, url, *words):
        own = self.authority
        options = [f"--endpoints={url}", f"--cacert={own.ca}", f"--cert={own.cert}", f"--key={own.key}"]
        command = [program("etcd").with_name("etcdctl"), *options, *words]
        return subprocess.run(command, env={}, capture_output=True, text=True)

    def run(self, login=LOGIN):
        for container in (*self.pod["initContainers"], *self.pod["containers"]):
            places = {one["mountPath"]: self.volumes[one["name"]] for one in container["volumeMounts"]}
            places["https://127.0.0.1:2379"] = self.etcd
            env = {"PATH": f"{program('etcd').parent}:{program('rclone').parent}:/usr/bin:/bin", "RCLONE_RETRIES": "1"}
            for one in container.get("env", ()):
                env[one["name"]] = moved(one["value"], places) if "value" in one else login[one["name"]]
            command = [moved(word, places).replace("$$", "$") for word in container["command"]]  # as a kubelet does
            if (done := subprocess.run(command, env=env, capture_output=True, text=True)).returncode:
                break
        return done


def moved(word, places):
    flag, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
    start = next((one for one in places if f"{value}/".startswith(f"{one}/")), None)
    return flag + equals + (value.replace(start, str(places[start]), 1) if start else value)


@pytest.fixture
def job(rig, new, tmp_path):
    return Job(rig, new, tmp_path)


def test_a_snapshot_reaches_s3_and_restores(job):
    others = ["etcd-20200101T000000Z.db", "etcd-20210101T000000Z.db", "etcd-keep-me.db", "notes.txt"]
    for name in others:
        (job.bucket / name).write_text("old")
    job.etcdctl(job.etcd, "put", "colour", "green")
    done = job.run()
    assert done.returncode == 0, done.stderr
    job.etcdctl(job.etcd, "put", "colour", "red")

    (snapshot,) = (path for path in job.bucket.iterdir() if path.name not in others)
    assert sorted(path.name for path in job.bucket.iterdir()) == sorted([*others[1:], snapshot.name])
    name, value = job.metric.read_text().split()
    assert (name, int(value)) == (METRIC, pytest.approx(time.time(), abs=120))

    restored = job.etcdctl(job.etcd, "snapshot", "restore", snapshot, f"--data-dir={job.folder / 'restored'}")
    assert restored.returncode == 0, restored.stderr
    assert job.etcdctl(job.start_etcd("restored"), "get", "colour", "--print-value-only").stdout == "green\n"


def test_a_refused_upload_fails_the_job_and_deletes_nothing(job):
    old = [job.bucket / f"etcd-202{year}0101T000000Z.db" for year in range(4)]
    for path in old:
        path.write_text("old")
    done = job.run(LOGIN | {"AWS_SECRET_ACCESS_KEY": "wrong"})
    assert done.returncode
    assert "403" in done.stderr
    assert sorted(job.bucket.iterdir()) == old
    assert not job.metric.exists()


def test_an_alert_rises_only_when_snapshots_stop(rig, new, tmp_path):
    repo = new("controlPlane: {backup: {schedule: '0 */6 * * *', s3: {bucket: etcd, secretRef: s3}}}")
    (tmp_path / "alerts.yml").write_text(repo.one("ConfigMap", folder="workload/prometheus")["data"]["alerts.yml"])
    address = f"127.0.0.1:{free_port()}"

    def alerts():
        with urllib.request.urlopen(f"http://{address}/api/v1/alerts") as answer:
            found = json.load(answer)["data"]["alerts"]
        return {one["labels"]["alertname"]: one["state"] for one in found if "Etcd" in one["labels"]["alertname"]}

    with Site(Authority(tmp_path / "authority")) as exporter:
        target = {"static_configs": [{"targets": [exporter.url.removeprefix("https://")]}]}
        config = {
            "global": {"scrape_interval": "200ms", "evaluation_interval": "200ms"},
            "rule_files": ["alerts.yml"],
            "scrape_configs": [
                {"job_name": "a", "scheme": "https", "tls_config": {"insecure_skip_verify": True}} | target
            ],
        }
        (tmp_path / "prometheus.yml").write_text(yamlio.dump(config))
        rig.start(
            [program("prometheus"), f"--config.file={tmp_path}/prometheus.yml", f"--web.listen-address={address}"]
        )
        waiting = {"EtcdBackupMissing": "pending"}
        # The last step replaces the machine that took the snapshot, which is no reason to wake anyone.
        for hours, expected in ((None, waiting), (7.1, {"EtcdBackupStale": "firing"}), (6.9, {}), (None, waiting)):
            text = f"{METRIC} {time.time() - hours * HOUR}\n" if hours else ""
            exporter.pages["/metrics"] = ("text/plain", text.encode())
            rig.wait_for(f"{expected} after {hours} hours", lambda expected=expected: alerts() == expected)


SCHEDULES = {
    "* * * * *": 60,
    "0 */6 * * *": 6 * HOUR,
    "0 */5 * * *": 5 * HOUR,
    "0 9,17 * * *": 16 * HOUR,
    "30 2 * * MON-FRI": 3 * DAY,
    "0 0 * * */7": 7 * DAY,
    "0 0 31 * *": 61 * DAY,
    "0 0 29 2 *": 1461 * DAY,
    "@daily": DAY,
    **dict.fromkeys(["0 0 30 2 *", "0 0 * * 7", "0 0 L * *", "0 0 * * 1#2", "60 * * * *", "*/0 * * * *"]),
    **dict.fromkeys(["5-1 * * * *", "1, * * * *", "0 0 * * * *", "TZ=UTC 0 0 * * *", "daily"]),
}


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_the_longest_gap(schedule):
    assert longest_gap(schedule) == SCHEDULES[schedule]


def test_an_api_server_takes_each_schedule_that_we_take(rig, new):
    client = rig.api_server()
    job = new("controlPlane: {backup: {s3: {bucket: etcd, secretRef: s3}}}").one("CronJob", "gitops-gen-backup")
    for schedule in filter(SCHEDULES.get, SCHEDULES):
        stored = client.apply(job | {"spec": job["spec"] | {"schedule": schedule}}, dry_run=True)
        assert stored["spec"]["schedule"] == schedule
