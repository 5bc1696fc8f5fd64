"""The weekly report: its figures, its formats and its delivery."""

import csv
import json
import re
import subprocess

import pytest
from bugzilla import Bugzilla
from chat import Chat
from mail import MailServer
from prow_runs import DAY, HOUR, Bucket, seconds

MONDAY = seconds("2020-09-07T00:00:00Z")  # of week 37; the clock stands in week 38
QUORUM = "etcdserver: mvcc backend quota exhausted while compacting revision history for member alpha"
VOLUME = "attachdetach: cinder volume multiattach refused by hypervisor scheduler filter chain"
STEADY, UPGRADE = "periodic-ci-4.6-e2e-aws", "periodic-ci-4.6-e2e-gcp-upgrade"


def week_of_runs(bucket, weeks_ago, job, runs, failed, text=QUORUM, **content):
    for i in range(runs):
        bucket.run(job, finished=MONDAY - weeks_ago * 7 * DAY + HOUR + i * 6 * DAY // runs,
                   failures={"it works": text} if i < failed else None, **content)


def import_bugs(regbot, *bugs):
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": i + 1, "summary": "It fails", "status": "NEW", "comments": [{"text": f"```\n{text}\n```"}]} | fields
        for i, (text, fields) in enumerate(bugs)]}))


def by_name(rows):
    return {row["name"]: row for row in rows}


def test_rates_against_the_week_before_mark_only_real_changes(regbot):
    bucket = Bucket(regbot)
    week_of_runs(bucket, 1, STEADY, 20, 2, VOLUME)
    week_of_runs(bucket, 0, STEADY, 20, 4, VOLUME)
    week_of_runs(bucket, 1, UPGRADE, 20, 1)
    week_of_runs(bucket, 0, UPGRADE, 20, 16)
    week_of_runs(bucket, 0, UPGRADE, 3, 0, result="aborted")
    week_of_runs(bucket, 0, "pull-ci-unit", 3, 3, pull=7)
    import_bugs(regbot, (QUORUM, {"keywords": ["UpgradeBlocker"]}))
    regbot.run("sync")

    report = regbot.json("report")
    assert (report["week"], report["total"]["runs"], report["total"]["failed"]) == ("2020-W37", 40, 20)
    jobs = by_name(report["jobs"])
    assert (jobs[STEADY]["change"], jobs[UPGRADE]["change"]) == (None, "worse")
    upgrades = by_name(report["releases"])["4.6"]["upgrades"]
    assert (upgrades["rate"], upgrades["previous"]["rate"], upgrades["change"]) == (0.2, 0.95, "worse")
    assert by_name(report["variants"])["platform=gcp"]["failed"] == 16
    assert [(bug["bug"], bug["runs"], bug["previous_runs"]) for bug in report["worse"]] == [(1, 16, 1)]
    assert (report["explained"]["share"], report["new"], report["clusters"][0]["runs"]) == (0.8, [], 4)
    assert sum(day["runs"] for day in report["days"]) == 80 and report["blockers"][0]["bug"] == 1
    assert "4 of 20 upgrades passed (20%), worse than 95%" in regbot.text("report")
    assert report["blockers"][0]["recommendation"] == regbot.json("blockers")[0]["recommendation"]
    advice = re.search("declare a risk|declare no risk|need more runs", regbot.text("blockers"))[0]
    for form in ["markdown", "html"]:
        assert f"Recommendation: {advice}" in regbot.text("report", "--format", form)
    assert [bug["bug"] for bug in regbot.json("report", "--week", "2020-09-06")["new"]] == [1]
    assert f"| {UPGRADE} | 80% of 20 | 5% of 20 | **worse** |" in regbot.text("report", "--week", "2020-W37")
    assert json.loads(regbot.text("report", "--format", "json"))["jobs"] == report["jobs"]
    assert "week 2020-W39 has not begun" in regbot.error("report", "--week", "2020-W39", status=2)


def test_running_a_bad_job_more_often_is_no_change(regbot):
    bucket = Bucket(regbot)
    for weeks_ago, good, bad in [(1, 40, 4), (0, 4, 40)]:
        week_of_runs(bucket, weeks_ago, STEADY, good, 0)
        week_of_runs(bucket, weeks_ago, UPGRADE, bad, bad)
    regbot.run("sync")
    assert regbot.json("report")["total"]["change"] is None


def test_a_closed_bug_is_fixed_and_a_restricted_one_never_shows(regbot):
    bucket = Bucket(regbot)
    week_of_runs(bucket, 1, STEADY, 3, 3)
    week_of_runs(bucket, 0, UPGRADE, 3, 3, VOLUME)
    import_bugs(regbot,
                (QUORUM, {"status": "CLOSED", "resolution": "ERRATA", "last_change_time": "2020-09-09T00:00:00Z"}),
                (VOLUME, {"summary": "embargoed", "groups": ["security"], "keywords": ["UpgradeBlocker"]}))
    regbot.run("sync")
    assert [bug["bug"] for bug in regbot.json("report")["fixed"]] == [1]
    assert "embargoed" not in regbot.text("report", "--json")


def opening(regbot):
    return dict(line[4:].split(":** ") for line in regbot.text("report").splitlines()[2:7])


def test_the_week_opens_in_five_lines_and_rows_of_few_runs_are_folded(regbot):
    bucket = Bucket(regbot)
    bad = ["4.6.0-0.nightly-2020-09-08-000000", "4.6.0-0.nightly-2020-09-09-000000"]
    week_of_runs(bucket, 1, STEADY, 20, 0, payload="4.6.0-0.nightly-2020-08-31-000000")
    week_of_runs(bucket, 0, STEADY, 6, 6, payload=bad[0])
    week_of_runs(bucket, 0, STEADY, 3, 3, VOLUME, payload=bad[1])
    for i in range(60):
        week_of_runs(bucket, 0, f"periodic-ci-4.6-once-{i}", 1, 0)
    for _ in range(3):
        bucket.run(UPGRADE, finished=MONDAY + DAY, failures={"it wobbles": "timed out", "it wobbles too": "late"},
                   passes=["it wobbles", "it wobbles too"])
    import_bugs(regbot, (QUORUM, {"summary": "No quorum", "component": "Etcd"}))
    regbot.run("sync")

    lines = opening(regbot)
    assert list(lines) == ["Runs", "Broke", "Fixed", "Cost the most", "Needs a person"]
    assert lines["Runs"].startswith("9 of 72 failed") and f"2 payloads: {bad[0]}, {bad[1]}." in lines["Runs"]
    assert lines["Broke"].startswith("2 faults began. The worst is bug 1 “No quorum”, in 6 runs")
    assert lines["Cost the most"].startswith("bug 1 “No quorum” (Etcd), in 6 runs.")
    assert lines["Needs a person"].startswith("File or link cluster") and "(3 runs)" in lines["Needs a person"]
    document = regbot.text("report")
    assert "- it wobbles, with 1 more test: 3 runs in 1 job" in document
    assert "once-" not in document and len(document.splitlines()) < 60
    assert regbot.text("report", "--format", "csv").count("once-") == 60


def test_what_names_no_cause_is_no_cause_of_a_bad_payload(regbot):
    bucket = Bucket(regbot)
    payload = "4.6.0-0.nightly-2020-09-08-000000"
    week_of_runs(bucket, 0, STEADY, 4, 4, "script returned exit code 2", payload=payload)
    week_of_runs(bucket, 0, UPGRADE, 2, 2, payload=payload)
    regbot.run("sync")
    assert sorted(cluster["runs"] for cluster in regbot.json("clusters")) == [2, 4]
    [row] = json.loads(regbot.text("report", "--format", "json"))["payloads"]
    assert [cause["runs"] for cause in row["causes"]] == [2]


def test_a_pull_request_makes_no_line_regression_or_bug(regbot):
    regbot.configure(policy={"file_component": "Unknown"})
    bucket = Bucket(regbot)
    for weeks_ago in [1, 0]:
        week_of_runs(bucket, weeks_ago, STEADY, 10, 0)
    for i in range(12):
        bucket.run("pull-ci-4.6-e2e-aws", finished=MONDAY + (i + 2) * 14 * HOUR, pull=7, passes=["it wobbles"],
                   failures={"it works": QUORUM if i % 2 else VOLUME, "it wobbles": "timed out"})
    import_bugs(regbot, (QUORUM, {}))
    regbot.run("sync")
    assert regbot.json("clusters") and regbot.json("bug", "1")["regression"] != "yes"
    report = regbot.json("report")
    assert [report[part] for part in ["bugs", "new", "broke", "clusters", "flakes", "payloads"]] == [[]] * 6
    assert [action for action in regbot.json("actions") if action["kind"] != "comment"] == []

    week_of_runs(bucket, -1, STEADY, 1, 1)
    regbot.run("sync")
    assert [bug["bug"] for bug in regbot.json("report", "--week", "2020-W38")["new"]] == [1]


def test_a_bug_closed_long_after_its_last_failure_is_fixed(regbot):
    week_of_runs(Bucket(regbot), 2, STEADY, 3, 3)
    closed = {"status": "CLOSED", "last_change_time": "2020-09-09T00:00:00Z"}
    import_bugs(regbot, (VOLUME, closed | {"resolution": "ERRATA"}), (QUORUM, closed | {"resolution": "ERRATA"}),
                ("not a fault", closed | {"resolution": "NOTABUG"}))
    regbot.run("sync")
    assert [bug["bug"] for bug in regbot.json("report")["fixed"]] == [2, 1]
    assert opening(regbot)["Fixed"] == "2 bugs, among them bug 2 “It fails”, closed as fixed."
    assert opening(regbot)["Needs a person"].endswith("Find out why no run finished.")


def test_hostile_text_stays_text(regbot):
    bucket = Bucket(regbot)
    week_of_runs(bucket, 0, '=cmd()|"x",y', 2, 2)
    import_bugs(regbot, (QUORUM, {"summary": "<script>alert(1)</script> [a](b) | <!channel>"}))
    regbot.run("sync")
    rows = list(csv.DictReader(regbot.text("report", "--format", "csv").splitlines()))
    assert [(row["name"], row["failed"]) for row in rows if row["group"] == "job"] == [('\'=cmd()|"x",y', "2")]
    page = regbot.text("report", "--format", "html")
    assert "<script" not in page and "&lt;script&gt;" in page and "<svg" in page and "http" not in page
    assert r"\<script\>alert(1)\</script\> \[a\](b) \|" in regbot.text("report")


def test_weeks_follow_the_time_zone_across_a_change_of_clocks(regbot):
    regbot.now = "2020-10-27T00:00:00Z"
    regbot.configure(report={"time_zone": "Europe/Prague"})
    bucket = Bucket(regbot)
    for finished in ["2020-10-18T21:59:59Z", "2020-10-18T22:00:00Z", "2020-10-25T22:59:59Z", "2020-10-25T23:00:00Z"]:
        bucket.run(STEADY, finished=finished)
    regbot.run("sync")
    total = regbot.json("report")["total"]
    assert (total["runs"], total["previous"]["runs"]) == (2, 1)


@pytest.mark.parametrize("section, message", [
    ({"time_zone": "Mars/Olympus"}, "is unknown"), ({"time": "9am"}, "write it as 09:00"),
    ({"chat": ["nowhere"]}, "no entry of that name"),
    ({"mail": {"url": "smtp://127.0.0.1", "from": "a@b\nBcc: c@d", "to": ["e@f"]}}, "not a bare address")])
def test_a_wrong_schedule_is_named(regbot, section, message):
    regbot.configure(report=section)
    assert message in regbot.error("report")


@pytest.fixture
def mail(regbot):
    Bucket(regbot)
    with MailServer() as server:
        regbot.write("mail.password", "hunter2\n")
        regbot.configure(report={"day": "tuesday", "time": "9:30", "time_zone": "America/New_York", "mail": {
            "url": server.url, "tls": False, "user": "bot", "password_file": "mail.password",
            "from": "regbot@example.com", "to": ["a@example.com", "b@example.com"]}})
        yield server


def weeks_sent_by(regbot, mail, now):
    regbot.now = now
    regbot.run("sync")
    return [message["Subject"].split()[3].rstrip(":") for message in mail.messages]


def test_each_week_is_mailed_once_on_time_and_after_downtime(regbot, mail):
    assert weeks_sent_by(regbot, mail, "2020-09-15T13:29:00Z") == ["2020-W36"]
    assert weeks_sent_by(regbot, mail, "2020-09-15T13:30:00Z") == ["2020-W36", "2020-W37"]
    assert weeks_sent_by(regbot, mail, "2020-09-21T23:00:00Z") == ["2020-W36", "2020-W37"]
    assert weeks_sent_by(regbot, mail, "2020-10-01T00:00:00Z")[2:] == ["2020-W38", "2020-W39"]
    assert mail.recipients[:2] == ["a@example.com", "b@example.com"] and mail.logins[0] == ["bot", "hunter2"]
    message = mail.messages[0]
    assert "CI report for 2020-W36" in message.get_body(["plain"]).get_content()
    attached = [part.get_filename() for part in message.iter_attachments()]
    assert attached == ["regbot-2020-W36.html", "regbot-2020-W36.csv"]


def test_a_replay_mails_nothing_and_records_nothing_as_sent(regbot, mail):
    regbot.run("--now", "2021-09-15", "sync")
    assert weeks_sent_by(regbot, mail, "2020-09-15T13:30:00Z") == ["2020-W37"]


def test_weeks_mailed_by_a_clock_that_ran_ahead_are_mailed_again_in_their_time(regbot, mail):
    weeks_sent_by(regbot, mail, "2020-09-15T14:00:00Z")
    weeks_sent_by(regbot, mail, "2020-10-01T00:00:00Z")
    mail.messages.clear()
    assert weeks_sent_by(regbot, mail, "2020-09-16T00:00:00Z") == []
    assert weeks_sent_by(regbot, mail, "2020-09-22T14:00:00Z") == ["2020-W38"]
    assert weeks_sent_by(regbot, mail, "2020-10-02T00:00:00Z") == ["2020-W38", "2020-W39"]


@pytest.mark.parametrize("wrong", ["2021-09-15", "2019-09-15", "2020-09-12"])
def test_one_pass_with_a_wrong_clock_neither_mails_nor_silences_a_report(regbot, mail, wrong):
    for now in ["2020-09-15T14:00:00Z", "2020-09-16T15:00:00Z", wrong, "2020-09-17", "2020-09-19"]:
        assert weeks_sent_by(regbot, mail, now) == ["2020-W37"], now
    assert weeks_sent_by(regbot, mail, "2020-09-22T14:00:00Z") == ["2020-W37", "2020-W38"]


def test_a_refused_recipient_is_named_and_holds_up_no_other(regbot, mail):
    regbot.config["report"]["mail"]["to"] = ["gone@example.com", "a@example.com", "busy@example.com"]
    regbot.configure()
    mail.refusals = {"gone@example.com": "550 no such user", "busy@example.com": "451 try later"}
    said = regbot.error("sync")
    assert "gone@example.com (550 no such user)" in said and "busy@example.com (451 try later)" in said
    assert "gone@" not in regbot.error("sync")
    del mail.refusals["busy@example.com"]
    regbot.run("sync")
    regbot.run("sync")
    assert (mail.recipients, len(mail.messages)) == (["a@example.com", "busy@example.com"], 2)


def test_a_report_that_nobody_got_is_tried_again(regbot, mail):
    mail.refusals = dict.fromkeys(["a@example.com", "b@example.com"], "554 relay denied")
    assert "b@example.com (554 relay denied)" in regbot.error("sync")
    mail.refusals, mail.receipt = {}, "451 the queue is full"
    regbot.error("sync")
    mail.messages.clear()
    mail.receipt = "250 queued"
    regbot.run("sync")
    assert len(mail.messages) == 1


def test_a_mail_whose_answer_is_lost_is_not_sent_again(regbot, mail):
    mail.receipt = None
    assert "may have arrived" in regbot.error("sync")
    regbot.run("sync")
    assert len(mail.messages) == 1


@pytest.mark.parametrize("status, sent_again", [(504, 0), (502, 0), (503, 1), (429, 1), (404, 1)])
def test_a_post_is_repeated_only_if_it_was_refused(regbot, status, sent_again):
    with Chat() as chat:
        regbot.write("webhook", chat.webhook_url)
        regbot.configure(chat=[{"name": "team", "type": "slack", "webhook_url_file": "webhook"}],
                         report={"chat": ["team"]})
        chat.status = status
        assert "the weekly report to chat team" in regbot.error("sync")
        chat.status = 200
        regbot.run("sync")
        assert chat.announcements.qsize() == sent_again


def test_a_failing_source_delays_the_report_by_an_hour(regbot, mail):
    regbot.configure(ci=regbot.config["ci"] + [{"name": "down", "type": "prow", "url": "missing"}])
    for now, sent in [("15T14:00", 0), ("15T14:59", 0), ("15T15:00", 1), ("22T14:00", 1), ("22T15:00", 2)]:
        regbot.now = f"2020-09-{now}:00Z"
        regbot.error("sync")
        assert len(mail.messages) == sent, now
    assert "down (ci): STALE, never read" in mail.messages[0].get_body(["plain"]).get_content()


def test_two_processes_mail_once(regbot, mail):
    processes = [subprocess.Popen(regbot.command("sync"), env=regbot.environment) for _ in range(3)]
    assert [process.wait() for process in processes] == [0] * 3 and len(mail.messages) == 1


def test_no_password_is_sent_in_the_clear_by_default(regbot, mail):
    del regbot.config["report"]["mail"]["tls"]
    regbot.configure()
    assert "STARTTLS" in regbot.error("sync") and mail.logins == []


def test_a_destination_that_fails_is_tried_again_and_holds_up_no_other(regbot, mail):
    with Chat() as chat, Bugzilla(now=regbot.now) as tracker:
        tracker.connect(regbot)
        bug = tracker.file("Weekly CI reports")
        regbot.write("webhook", chat.webhook_url)
        regbot.configure(chat=[{"name": "team", "type": "slack", "webhook_url_file": "webhook"}],
                         report=regbot.config["report"] | {"chat": ["team"], "bug": bug})
        mail.refusing = True
        assert "the weekly report to mail" in regbot.error("sync")
        mail.refusing = False
        regbot.run("sync")
        assert len(mail.messages) == chat.announcements.qsize() == len(tracker.bot_comments(bug)) == 1
        assert chat.announcements.get()["text"].splitlines()[:2] == ["*CI report for 2020-W36*",
                                                                     "*Runs:* None finished."]
