"""What regbot writes reads well on a project that has only commits, and on one with very many jobs."""

import hashlib
import re

from prow_runs import DAY, HOUR, NOW, Bucket, iso, seconds

QUORUM = "etcdserver: mvcc backend quota exhausted while compacting revision history for member alpha"


def file_bug(regbot, **fields):
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": 1, "summary": "It fails", "status": "NEW", "comments": [{"text": f"```\n{QUORUM}\n```"}]} | fields]}))


def test_a_project_of_commits_reads_of_no_payload_or_fleet(regbot):
    regbot.now = NOW
    for i in range(24):
        fails = i >= 20
        regbot.write(f"runs/{i}/junit.xml", '<testsuite><testcase name="it works">'
                     + (f"<failure>{QUORUM}</failure>" if fails else "") + "</testcase></testsuite>")
        regbot.run("ingest", f"runs/{i}", "--job", "unit", "--id", str(i), "--kind", "postsubmit",
                   "--result", "failure" if fails else "success", "--repository", "org/name",
                   "--payload", hashlib.sha1(bytes([i])).hexdigest(),
                   "--finished", iso(seconds(NOW) - 3 * DAY - (24 - i) * 8 * HOUR))
    file_bug(regbot)
    regbot.run("sync")

    [comment] = [action["text"] for action in regbot.json("actions")]
    statement = regbot.text("impact", "1")
    assert "4 of 4 runs." in comment and "Yes. It began" in statement
    page = regbot.text("report", "--format", "html").split("<main")[1]
    for text in [comment, statement, regbot.text("report"), page]:
        assert re.findall(r"(?i)payload|fleet|stream|blocker|upgrade|[0-9a-f]{20}", text) == []


def test_no_line_lists_every_job(regbot):
    bucket = Bucket(regbot)
    for i in range(40):
        for _ in range(8):
            bucket.run(f"periodic-ci-4.6-a-job-with-a-name-of-the-usual-length-{i}",
                       failures={"it works": QUORUM} if i < 15 else None)
    file_bug(regbot, keywords=["UpgradeBlocker"])
    regbot.run("sync")
    assert len(regbot.json("bug", "1")["scope"]["job"]) == 15
    lines = [line for action in regbot.json("actions") for line in action["text"].splitlines()]
    assert any("and 14 more" in line for line in lines) and max(map(len, lines)) < 300
