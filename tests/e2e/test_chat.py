"""Slash commands and announcements, against stand-ins for the chat service and Bugzilla."""

import re
import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from bugzilla import Bugzilla
from chat import SECRET, TRIAGER, Chat, slack_headers
from prow_runs import DAY, NOW, Bucket, seconds
from service import PATIENCE, Service, configure_service, wait_for

JOB = "periodic-4.6-e2e-aws"
FAULT = "etcdserver: mvcc: database space exceeded while compacting revision history"
HOSTILE = "<!channel> @here <http://evil.example|click> ```"


@pytest.fixture
def tracker():
    with Bugzilla(now=NOW) as tracker:
        tracker.load([{"id": 123, "summary": "Writes to etcd fail"}])
        tracker.comment(123, f"```\n{FAULT}\n```")
        yield tracker


@pytest.fixture
def bucket(regbot):
    return Bucket(regbot, poll_interval="1s")


@pytest.fixture
def service(regbot, tracker, bucket):
    """Configured in live mode, and not yet started."""
    with Chat() as chat:
        tracker.connect(regbot, poll_interval="1s")
        configure_service(regbot, chat)
        yield Service(regbot, chat)


def post(service, body, headers=None):
    return service.request("/chat/slack", body, slack_headers(body) if headers is None else headers)


def announcement(service, word):
    while word not in (text := service.chat.announcements.get(timeout=PATIENCE)["text"]):
        pass
    return text


def test_a_new_failure_is_commented_on_then_reassigned_from_chat_and_put_back(regbot, service, tracker, bucket):
    for _ in range(3):
        bucket.run(JOB)
    with service:
        service.wait_for_passes(f"ci/{regbot.config['ci'][0]['name']}", 1)
        assert tracker.bot_comments(123) == []
        run = bucket.run(JOB, failures={"etcd takes writes": FAULT})
        [comment] = wait_for(lambda: tracker.bot_comments(123), "the comment")
        assert run.name in comment and "database space exceeded" in comment

        answer = service.slash(f"assign <{tracker.url}/show_bug.cgi?id=123> Machine Config Operator")
        assert answer["response_type"] == "in_channel"
        wait_for(lambda: tracker.bug(123)["component"] == "Machine Config Operator")
        action = re.search(r"Action (\d+)", answer["text"])[1]
        assert f"undo of action {action} on" in service.say(f"undo {action}")
        wait_for(lambda: tracker.bug(123)["component"] == "Unknown")
    assert f"triager ({TRIAGER} in slack)" in {entry["actor"] for entry in regbot.json("audit")}
    assert tracker.bot_comments(123).count(comment) == 1
    assert SECRET not in service.log and "secret-path" not in service.log and tracker.bot_key not in service.log


def test_anything_unsigned_gets_401(service):
    body = service.chat.form("pause")
    with service:
        for headers in ({}, slack_headers(body, secret="another"), slack_headers(body, time.time() - 400),
                        slack_headers(body, time.time() + 400), slack_headers(service.chat.form("status"))):
            assert post(service, body, headers).status == 401
        assert service.request("/chat/slack?" + body.decode(), headers=slack_headers(b"")).status == 401
        assert service.request("/chat/mattermost", body).status == 401
        assert service.request("/chat/mattermost", body + b"&token=wrong").status == 401
        assert service.request("/chat/other", body, slack_headers(body)).status == 404
        assert service.get("/api/v1/status")["pause"] is None


def test_slacks_unsigned_certificate_probe_gets_200_and_runs_nothing(service):
    with service:
        for body in (b"ssl_check=1&token=x", service.chat.form("pause", ssl_check="1")):
            probe = service.request("/chat/slack", body)
            assert (probe.status, probe.text) == (200, "")
        assert service.get("/api/v1/status")["pause"] is None


def test_mattermost_takes_its_token_in_three_ways_and_gets_markdown(regbot, service, tracker):
    regbot.run("sync")
    form = service.chat.form("bug 123")
    with service:
        for reply in (service.request("/chat/mattermost", form, {"Authorization": f"Token {SECRET}"}),
                      service.request("/chat/mattermost", form + f"&token={SECRET}".encode()),
                      service.request(f"/chat/mattermost?{form.decode()}&token={SECRET}")):
            assert reply.headers["Content-Type"] == "application/json" and reply.json()["skip_slack_parsing"]
            assert f"**[bug 123]({tracker.url}/show_bug.cgi?id=123)** Writes to etcd fail" in reply.json()["text"]


def test_anyone_may_ask_and_only_triagers_may_change(regbot, service):
    stranger = {"user_id": "U0OTHER", "user_name": TRIAGER}
    with service:
        assert "live" in service.say("status", **stranger)
        changes = [command["name"] for command in service.get("/api/v1/help")["commands"] if command["writes"]]
        assert {"assign", "link", "rule add", "actions approve", "pause"} <= set(changes)
        for name in changes:
            answer = service.slash(name, **stranger)
            assert answer["response_type"] == "ephemeral" and "Only triagers" in answer["text"]
        assert "only on the terminal" in service.say("backup /tmp/copy")
        assert "only on the terminal" in service.say("match --batch regbot.yaml")
    assert regbot.json("audit") == []


def test_mistakes_get_advice(service):
    with service:
        assert "did you mean 'impact'" in service.say("impcat 123")
        assert "did you mean 'approve'" in service.say("aprove 1")
        assert "Usage: `/regbot assign BUG COMPONENT" in service.say("assign")
        assert "does not close" in service.say('explain "a run')
        assert "Ask" in service.say("") and "Only for triagers" in service.say("Help assign")


def test_a_rewritten_command_is_understood_and_shown_back(regbot, service, bucket):
    bucket.run(JOB, failures={"the API answers": "dial api.example.com & wait"})
    regbot.run("sync")
    with service:
        answer = service.say("link 123 “dial <http://api.example.com|api.example.com> &amp; wait”")
    assert "Signature: `dial api.example.com &amp; wait`" in answer
    assert [run["bugs"] for run in regbot.json("runs")] == [[123]]


def test_a_repeated_delivery_acts_once_also_across_a_restart(regbot, service, tracker):
    regbot.run("sync")
    sent = time.time()

    def deliver(text, trigger, timestamp=sent):
        body = service.chat.form(text, trigger_id=trigger)
        reply = post(service, body, slack_headers(body, timestamp) | {"X-Slack-Retry-Num": "1"})
        assert reply.status == 200
        return reply.text

    with service:
        assert deliver("assign 123 Networking", "first")
        wait_for(lambda: tracker.bug(123)["component"] == "Networking")
        tracker.update(123, component="Node")
        assert deliver("assign 123 Networking", "new id") == ""
    with service:
        assert deliver("assign 123 Networking", "first", sent + 5) == ""
        assert tracker.bug(123)["component"] == "Node" and len(tracker.writes) == 1
        assert deliver("assign 123 Etcd", "never seen")
        wait_for(lambda: tracker.bug(123)["component"] == "Etcd")


def test_a_slow_answer_follows_at_a_configured_host_alone(regbot, service):
    with service, Chat() as elsewhere, closing(sqlite3.connect(regbot.folder / "state/regbot.db", 60)) as database:
        database.execute("BEGIN IMMEDIATE")
        stray = service.send("resume", response_url=f"http://{elsewhere.host}/commands/1")
        assert "response_hosts" in stray["text"]
        assert "Working on it" in service.send("pause")["text"]
        assert "live" in service.say("status")
        database.rollback()
        late = service.chat.answers.get(timeout=PATIENCE)
        assert "paused" in late["text"] and late["response_type"] == "in_channel"
        service.wait_for_log("ran 'resume'")
    assert elsewhere.answers.empty() and service.chat.answers.empty()


def test_changes_that_are_stuck_hold_up_no_question(regbot, service):
    with service, closing(sqlite3.connect(regbot.folder / "state/regbot.db", 60)) as database:
        database.execute("BEGIN IMMEDIATE")
        with ThreadPoolExecutor(12) as senders:
            assert all("Working on it" in answer["text"]
                       for answer in senders.map(service.send, (f"pause reason {i}" for i in range(12))))
        assert service.say("status").startswith("regbot ")
        database.rollback()
        assert all("are paused" in service.chat.answers.get(timeout=PATIENCE)["text"] for _ in range(12))


def test_logs_and_summaries_stay_text_and_restricted_bugs_stay_out(regbot, service, tracker, bucket):
    tracker.update(123, summary=HOSTILE)
    secret = tracker.file("embargoed summary", "```\nkeyring decryption oracle leaked padding for tenant vault\n```")
    tracker.restrict(secret)
    tracker.site.insiders.add(tracker.bot)
    run = bucket.run(JOB, failures={HOSTILE: f"{FAULT} {HOSTILE}",
                                    "vault": "keyring decryption oracle leaked padding for tenant vault"})
    regbot.run("sync")
    assert secret in regbot.json("runs")[0]["bugs"]
    with service:
        for command in "bug 123", f"explain {run.name}", "search exceeded", f"match {FAULT}", "<!channel>":
            answer = service.say(command)
            assert "&lt;!channel&gt;" in answer
            assert not re.search("<!|@here|<http://evil|```", answer)
        assert "unknown or restricted" in service.say(f"bug {secret}")
        for command in f"explain {run.name}", "search oracle", "match keyring decryption oracle leaked padding":
            assert "embargoed" not in service.say(command)


def add_regression(bucket, text):
    for day in range(10, 0, -1):
        for _ in range(4):
            bucket.run(JOB, finished=seconds(NOW) - day * DAY + bucket.count,
                       payload=f"4.6.0-0.nightly-2020-09-{15 - day:02}-000000",
                       failures={"it works": text} if day <= 3 else None)


def test_every_command_has_a_short_answer(regbot, service, tracker, bucket):
    add_regression(bucket, FAULT)
    lone = bucket.run(JOB, failures={"images pull": "registry mirror returned a manifest with no layers"})
    other = tracker.file("Also about etcd")
    tracker.update(123, keywords={"add": ["UpgradeBlocker"]})
    payload = "4.6.0-0.nightly-2020-09-14-000000"
    regbot.write(f"payloads/{payload}.json", {"metadata": {"version": payload}, "references": {"spec": {"tags": []}},
                                              "config": {"created": "2020-09-14T00:00:00Z"}})
    regbot.configure(actions={"comment": "propose", "impact": "propose"},
                     payloads=[{"name": "nightly", "url": "payloads"}])
    regbot.run("sync")
    [cluster] = [cluster["id"] for cluster in regbot.json("clusters")]
    first, second = [action["id"] for action in regbot.json("actions", "--state", "proposed")][:2]
    url = regbot.json("explain", lone.name)["run"]["url"]
    with service:
        for command, expected in [
                ("help", "triagers"), ("status", "prow (ci): read 2020-09-15"), ("bug #123", "in 4.6: 12 of"),
                ("impact 123", "Recommendation"), ("impact 123 —form four-questions", "Who is impacted?"),
                ("search space exceeded --since 30d", "`space exceeded`"),
                (f'match ```\nstep "one" said --test\n{FAULT}\n```', "This is known"),
                (f"explain <{url}>", f"cluster `{cluster}`"), (f"suspects {other}", "No suspects"),
                ("verify 123", "no-fix"), ("clusters", "no layers"), ("blockers", "Writes to etcd fail"),
                ("actions", "*proposed*"), ("jobs", JOB), (f"reject {first}", "*rejected*"),
                (f"approve {second}", f"Action {second}"), (f"link 123 {url}", "13 runs now"),
                (f"unlink 123 {url}", "12 runs now"), (r"rule test 123 `space \w+` --regex", "hits 12 of 13"),
                ("rule add 123 “database space exceeded” --force", "Added rule 1"), ("rule list", "12 hits"),
                ("rule remove 1", "Removed rule 1"), (f"dup {other} 123", "duplicate"),
                (f"file {cluster} --component Node", "a new bug"), ("mute 123", "alone"), ("pause", "paused"),
                ("answer 123 remediation It's \"easy\": run etcdctl defrag --cluster", "defrag --cluster"),
                ("resume", "not paused"), ("report", "*CI report for 2020-W37*\n*Runs:* "),
                ("bugs", "(CONFIRMED) 12 runs, last 2020-09-14: Writes to etcd fail"),
                ("runs 123", f"of {JOB}: *failure*, bug 123\n"),
                ("payloads", f"`{payload}`: 4 of 4 runs failed"),
                ("search space --job none", "No run of that time and job is stored."),
                ("rule test 123 space", "*Too broad.* It has almost no fixed text. It hits most")]:
            answer = service.say(command)
            assert expected in answer and not answer.startswith("That did not work"), (command, answer)
            assert len(answer) < 2500, command


def test_regressions_and_proposals_are_announced_together_and_once(regbot, service, bucket):
    add_regression(bucket, FAULT)
    regbot.configure(actions={"comment": "propose"})
    regbot.run("sync")
    service.chat.status = 404
    with service:
        service.wait_for_log("announce: .*chat slack")
        service.chat.status = 200
        text = announcement(service, "1 regression")
        assert "bug 123" in text and "12 of 12 runs" in text and re.search(r"`approve \d+` for comment", text)
    with service:
        service.wait_for_passes("announce", 1)
    assert service.chat.announcements.empty()


def test_a_stale_source_is_announced_once_for_each_outage(regbot, service, bucket):
    bucket.root.rmdir()
    with service:
        assert "prow (ci), never read" in announcement(service, "Stale")
        service.wait_for_passes("announce")
        assert service.chat.announcements.empty()
        bucket.root.mkdir()
        wait_for(lambda: not service.get("/healthz")["sources"][0]["stale"])
    bucket.root.rmdir()
    regbot.now = "2020-09-16T12:00:00Z"
    with service:
        assert "prow (ci), last read 2020-09-15 12:00" in announcement(service, "Stale")


def test_a_failure_before_downtime_is_no_news(regbot, service, tracker):
    regbot.run("sync")
    tracker.fail_once("redirect", when=lambda request: True)
    regbot.error("sync")
    regbot.now = "2020-09-16T12:00:00Z"
    with socket.create_server(("127.0.0.1", 0)) as silent:
        tracker.connect(regbot, url=f"http://127.0.0.1:{silent.getsockname()[1]}")
        with service:
            service.wait_for_passes("announce")
    assert service.chat.announcements.empty()


def test_the_flood_alarm_is_announced(regbot, service, tracker, bucket):
    regbot.configure(actions={"flood": {"minimum": 1, "factor": 0}})
    other = "kubelet eviction manager failed to reclaim ephemeral storage from image filesystem"
    tracker.file("Disks fill up", f"```\n{other}\n```")
    bucket.run(JOB, failures={"etcd takes writes": FAULT, "pods start": other})
    regbot.run("sync", status=None)
    with service:
        assert "holds all writes" in announcement(service, "flood alarm")
        assert service.metrics()["regbot_outbox_flood_alarm"] == 1
    assert tracker.writes == []
