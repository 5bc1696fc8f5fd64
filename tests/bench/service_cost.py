"""CPU time and memory of a running service. Wall time would mostly show what else the machine is doing."""

import ctypes
import re
import time
from pathlib import Path

from service import Reply, Service, wait_for


def cpu_seconds(service: Service) -> float:
    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(service.process.pid, ctypes.byref(clock)) == 0
    return time.clock_gettime(clock.value)


def peak_memory(service: Service) -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{service.process.pid}/status").read_text())[0])


def wait_until_idle(service: Service) -> None:
    def is_idle() -> bool:
        before = cpu_seconds(service)
        time.sleep(1)
        return cpu_seconds(service) - before < 0.005

    wait_for(lambda: service.metrics().get('regbot_task_passes_total{task="act"}'))
    wait_for(is_idle, "the service's first passes")


def timed_request(service: Service, path: str) -> tuple[float, Reply]:
    before = cpu_seconds(service)
    reply = service.request(path)
    assert reply.status == 200, reply.text
    return cpu_seconds(service) - before, reply
