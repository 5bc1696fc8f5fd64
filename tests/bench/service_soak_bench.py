"""A soak of the service: runs arrive and expire, people ask and push, and sources fail at random.

Fails unless memory, descriptors, threads and the WAL are as flat in the last third as in the second, and
retention gives the space back in the end. SOAK_SECONDS sets the length.
"""

import os
import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS / "e2e"), str(TESTS / "servers")]

from bugzilla import FAULTS_AFTER, Bugzilla  # noqa: E402
from chat import Chat  # noqa: E402
from gcs_server import BUCKET, GcsServer  # noqa: E402
from program import Regbot  # noqa: E402
from prow_runs import Bucket, junit  # noqa: E402
from service import Service, bearer, configure_service, wait_for  # noqa: E402

SECONDS = int(os.environ.get("SOAK_SECONDS", "180"))
RETENTION = 20
STEP_SECONDS = 0.25
FAULT_SHARE = 0.1
# What the last third may exceed the second by: a factor, and then an amount.
SLACK = {"memory MB": (1.15, 2), "descriptors": (1, 6), "threads": (1, 3), "WAL MB": (1, 4), "database MB": (1.5, 1)}
FAULTS = ["etcdserver: mvcc: database space exceeded while compacting revision history",
          "kubelet eviction manager failed to reclaim ephemeral storage from image filesystem",
          "registry mirror returned a manifest with no layers for the requested digest"]
QUESTIONS = ["status", "bug 1", "impact 2", "clusters", "search manifest", f"match {FAULTS[0]}", "actions", "verify 1",
             "mute 2", "mute 2 --off", "assign 1 Etcd", "assign 1 Node", "nonsense"]
PATHS = ["/", "/metrics", "/api/v1/jobs", "/api/v1/bug?bug=1", "/bug/1", "/api/v1/openapi.json"]
chance = random.Random(1)


def sample(service: Service) -> dict[str, float]:
    process, state = Path(f"/proc/{service.process.pid}"), service.regbot.folder / "state"
    return {"memory MB": int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6,
            "descriptors": len(os.listdir(process / "fd")), "threads": len(os.listdir(process / "task")),
            "WAL MB": (state / "regbot.db-wal").stat().st_size / 1e6,
            "database MB": service.get("/healthz")["database_bytes"] / 1e6}


def add_run(bucket: Bucket) -> Path:
    log = "".join(f"step {line}: fetched layer {chance.randbytes(16).hex()}\n" for line in range(1000))
    failures = {"it works": chance.choice(FAULTS)} if chance.random() < 0.6 else None
    return bucket.run(f"periodic-4.6-e2e-{chance.choice(['aws', 'gcp'])}", failures=failures, log=log,
                      finished=int(time.time()), duration=1)


def push_run(service: Service) -> None:
    form = ('--part\r\nContent-Disposition: form-data; name="file"; filename="junit.xml"\r\n\r\n'
            f'{junit({"it works": chance.choice(FAULTS)})}\r\n--part--\r\n')
    reply = service.request(f"/api/v1/runs?job=pushed&id={time.time_ns()}", form.encode(),
                            bearer("push") | {"Content-Type": "multipart/form-data; boundary=part"})
    assert reply.status in (201, 202), reply.text


def step(service: Service, gcs: GcsServer) -> None:
    if chance.random() < FAULT_SHARE:
        gcs.fail("/storage/", chance.choice([403, 429, 500, 503]), times=chance.randint(1, 4))
    service.chat.status = 500 if chance.random() < FAULT_SHARE else 200
    service.request(chance.choice(PATHS))
    service.send(chance.choice(QUESTIONS), channel_id=str(time.time_ns()))  # or a repeat would be dropped
    if chance.random() < 0.1:
        push_run(service)
    if chance.random() < 0.02:
        assert service.reload()


def soak(service: Service, bucket: Bucket, gcs: GcsServer) -> list[tuple[float, dict[str, float]]]:
    started, samples, runs = time.monotonic(), [], []
    while (elapsed := time.monotonic() - started) < SECONDS:
        runs.append(add_run(bucket))
        if len(runs) > 2 * RETENTION / STEP_SECONDS:
            shutil.rmtree(runs.pop(0))
        step(service, gcs)
        samples.append((elapsed, sample(service)))
        time.sleep(STEP_SECONDS)
    return samples


def is_flat(samples: list[tuple[float, dict[str, float]]]) -> bool:
    flat = True
    print(f"{'lowest tenth':14}{'1st third':>10}{'2nd':>8}{'3rd':>8}{'peak':>8}")
    for name, (factor, amount) in SLACK.items():
        # Passes in progress add threads and descriptors for a while. A leak raises the floor.
        thirds = [statistics.quantiles((values[name] for at, values in samples if int(3 * at / SECONDS) == third),
                                       n=10, method="inclusive")[0] for third in range(3)]
        grew = thirds[2] > thirds[1] * factor + amount
        print(f"{name:16}{''.join(f'{value:8.1f}' for value in thirds)}"
              f"{max(values[name] for _, values in samples):8.1f}{'  GREW' if grew else ''}")
        flat &= not grew
    return flat


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, Chat() as chat, Bugzilla() as tracker:
        regbot = Regbot(Path(folder))
        bucket = Bucket(regbot)
        regbot.now = None
        for fault in FAULTS[:2]:
            tracker.file("A failure", f"```\n{fault}\n```")
        tracker.connect(regbot, poll_interval="1s")
        faults = ["unavailable", "error-200", *FAULTS_AFTER]
        tracker.fault = lambda request: chance.choice(faults) if chance.random() < FAULT_SHARE / 2 else None
        configure_service(regbot, chat)
        with GcsServer(bucket.root) as gcs:
            regbot.configure(retention=f"{RETENTION}s", network={"timeout": "2s", "attempts": 2}, ci=[
                {"name": "prow", "type": "prow", "url": f"gs://{BUCKET}", "endpoint": gcs.url, "poll_interval": "1s"}])
            with Service(regbot, chat) as service:
                samples = soak(service, bucket, gcs)
                wait_for(lambda: service.get("/healthz")["runs"] == 0, "retention")
                service.wait_for_passes("retain")
                left, metrics = sample(service)["database MB"], service.metrics()

    def total(prefix: str) -> int:
        return int(sum(value for name, value in metrics.items() if name.startswith(prefix)))

    flat, peak = is_flat(samples), max(values["database MB"] for _, values in samples)
    print(f"{SECONDS} s: {bucket.count} runs, {total('regbot_http_requests_total')} requests, "
          f"{total('regbot_task_passes_total')} passes of which {total('regbot_task_failures_total')} failed; "
          f"the database went from {peak:.1f} MB to {left:.1f} MB once every run had expired")
    return 0 if flat and left < peak / 2 and total("regbot_task_failures_total") > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
