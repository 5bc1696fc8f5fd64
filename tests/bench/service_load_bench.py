"""Chat under wrk during a full backfill, beside the same load on the idle service.

Fails if any request errs, or if a chat command takes Slack's three seconds. SCALE sizes the simulated release.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS / "e2e"), str(TESTS / "servers")]

from chat import Chat, slack_headers  # noqa: E402
from program import ROOT, Regbot  # noqa: E402
from service import TOKENS, Service, configure_service  # noqa: E402

SCALE = os.environ.get("SCALE", "3")
CHAT_CONNECTIONS, WEB_CONNECTIONS = 16, 8
DEADLINE = 3.0
IDLE_SECONDS = 10
ROUND_SECONDS = 240  # signatures last five minutes
SCRIPT = """
local requests, turn, threads = {}, 0, {}
late, refused = 0, 0
function setup(thread) table.insert(threads, thread) end
function init() requests = {%s} end
function request() turn = turn %% #requests + 1; return requests[turn] end
function response(status, headers, body)
  if body:find("Working on it", 1, true) then late = late + 1 end
  if status ~= 200 or body:find("That did not work", 1, true) or body:find("did not run", 1, true) then
    refused = refused + 1
  end
end
function done(summary, latency)
  local e = summary.errors
  print(string.format("%%d %%d %%d %%f %%f %%f", summary.requests, threads[1]:get("late"),
    threads[1]:get("refused") + e.connect + e.read + e.write + e.timeout,
    latency:percentile(50) / 1e6, latency:percentile(99) / 1e6, latency.max / 1e6))
end
"""


def chat_request(chat: Chat, text: str) -> str:
    body = chat.form(text)
    headers = ", ".join(f'["{name}"]="{value}"' for name, value in slack_headers(body).items())
    return f'wrk.format("POST", "/chat/slack", {{Host="localhost", {headers}}}, "{body.decode()}")'


def web_request(path: str) -> str:
    return f'wrk.format("GET", "{path}", {{Host="localhost", Authorization="Bearer {TOKENS["read"]}"}})'


def start_wrk(service: Service, name: str, connections: int, requests: list[str]) -> subprocess.Popen[str]:
    script = service.regbot.write(f"{name}.lua", SCRIPT % ", ".join(requests))
    return subprocess.Popen(["wrk", "-t1", f"-c{connections}", "-d1h", "--timeout", "60s", "-s", str(script),
                             service.address()], stdout=subprocess.PIPE, text=True)


def timed_change(service: Service, text: str) -> float:
    started = time.monotonic()
    answer = service.send(text, channel_id=str(time.time_ns()))["text"]  # or a repeat would be dropped
    assert "did not" not in answer, answer
    return time.monotonic() - started


def load_round(service: Service, label: str, bug: int, is_over: Callable[[], bool]) -> bool:
    """Print one round's figures, and say whether they meet the target."""
    questions = ["status", f"bug {bug}", f"impact {bug}", "clusters", "match connection refused by the server",
                 "search no route to host", "help"]
    paths = ["/", f"/bug/{bug}", "/api/v1/status", f"/api/v1/bug?bug={bug}", "/api/v1/clusters", "/metrics", "/readyz"]
    loads = {"chat": start_wrk(service, "chat", CHAT_CONNECTIONS, [chat_request(service.chat, q) for q in questions]),
             "web": start_wrk(service, "web", WEB_CONNECTIONS, [web_request(path) for path in paths])}
    started, changes = time.monotonic(), []
    while not changes or not (is_over() or time.monotonic() - started > ROUND_SECONDS):
        changes += [timed_change(service, f"mute {bug}"), timed_change(service, f"mute {bug} --off")]
        time.sleep(0.5)

    seconds, met = time.monotonic() - started, max(changes) < DEADLINE
    for name, wrk in loads.items():
        wrk.send_signal(signal.SIGINT)
        count, late, errors, median, p99, worst = map(float, wrk.communicate()[0].splitlines()[-1].split())
        print(f"{label:9}{name:8}{seconds:6.0f}{count:10.0f}{errors:8.0f}{late:6.0f}"
              f"{median:9.3f}{p99:8.3f}{worst:8.3f}")
        met &= errors == 0 and count > 0 and (name != "chat" or worst < DEADLINE)
    print(f"{label:9}{'changes':8}{seconds:6.0f}{len(changes):10}{'':14}{sorted(changes)[len(changes) // 2]:9.3f}"
          f"{'':8}{max(changes):8.3f}")
    return met


def make_world(folder: Path) -> tuple[Regbot, Any]:
    demo = ROOT / "deploy" / "demo"
    subprocess.run([sys.executable, demo / "world.py", demo / "release.toml", folder, "--scale", SCALE], check=True,
                   stdout=subprocess.DEVNULL)
    config = yaml.safe_load((folder / "regbot.yaml").read_text())
    regbot = Regbot(folder, json.loads((folder / "truth.json").read_text())["now"])
    regbot.configure(**config)
    regbot.run("bugs", "import", "bugs.json")
    return regbot, json.loads((folder / "bugs.json").read_text())["bugs"]


def is_backfilled(service: Service) -> bool:
    metrics = service.metrics()
    busy = any(metrics[f'regbot_task_running{{task="{task}"}}'] for task in ("match", "commits", "act"))
    return metrics['regbot_task_passes_total{task="ci/prow"}'] > 0 and not busy


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, Chat() as chat:
        regbot, bugs = make_world(Path(folder))
        configure_service(regbot, chat)
        regbot.configure(service={})
        bug = next(bug["id"] for bug in bugs if not bug.get("groups"))
        with Service(regbot, chat) as service:
            print("phase    load    secs  requests  errors  late   median     p99     max")
            met = load_round(service, "backfill", bug, lambda: is_backfilled(service))
            while not is_backfilled(service):
                met &= load_round(service, "backfill", bug, lambda: is_backfilled(service))
            end = time.monotonic() + IDLE_SECONDS
            met &= load_round(service, "idle", bug, lambda: time.monotonic() > end)
            runs = service.get("/healthz")["runs"]
        warnings = [line for line in service.log.splitlines() if " warning " in line]
        print(f"{runs} runs stored, {len(warnings)} warnings in the log", *warnings[:5], sep="\n")
    return 0 if met and not warnings else 1


if __name__ == "__main__":
    sys.exit(main())
