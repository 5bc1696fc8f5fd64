"""`match` and `signatures`, on imported bugs."""

import json
from pathlib import Path
from typing import Any

import pytest

from program import Regbot
from triage_site import Site

NOW = "2024-06-01T00:00:00Z"
LEDGER = "error: ledger compaction failed: checksum of segment 4471 disagrees with manifest"
TUNNEL = "failed to program geneve tunnel: vswitch handshake rejected by peer 10.0.3.7"


def bug(number: int, *texts: str, changed: str = "2024-05-01", creator: str = "dev@example.com",
        **fields: Any) -> dict[str, Any]:
    when = f"{changed}T00:00:00Z"
    return {"id": number, "summary": f"Summary {number}", "status": "NEW", "creation_time": "2023-01-01T00:00:00Z",
            "last_change_time": when, **fields,
            "comments": [{"id": number * 100 + i, "count": i, "text": text, "creator": creator, "creation_time": when}
                         for i, text in enumerate(texts)]}


def closed(resolution: str, **fields: Any) -> dict[str, Any]:
    return {"status": "CLOSED", "resolution": resolution, "is_open": False, **fields}


def load(regbot: Regbot, *bugs: dict[str, Any]) -> None:
    regbot.now = NOW
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": bugs}))


def linked(regbot: Regbot, text: str, *options: str) -> list[int]:
    return regbot.json("match", *options, stdin=text)["bugs"]


def test_lines_may_end_in_a_carriage_return_alone(regbot):
    load(regbot, bug(1, f"```\n{LEDGER}\n```"))
    lines = ["starting", LEDGER, "exiting"]
    found = [regbot.json("match", regbot.write("build.log", end.join(lines))) for end in "\n\r"]
    assert found[0]["bugs"] == [1] and found[1] == found[0]


def test_a_link_shows_its_line_and_the_quote(regbot):
    load(regbot, bug(1, "It broke.", f"```\n{LEDGER}\n```"), bug(2, TUNNEL))
    line = LEDGER.replace("4471", "9")
    log = regbot.write("build.log", f"\ufeffstarting\r\n{line}\r\n")
    answer = regbot.json("match", log)
    assert (answer["outcome"], answer["bug"]) == ("linked", 1)
    evidence = answer["evidence"][0]
    assert [evidence[key] for key in ["line", "line_number", "quote", "comment"]] == [line, 2, LEDGER, 1]
    shown = regbot.text("match", log)
    assert f"line 2: {line}" in shown and f"bug 1, comment 1: {LEDGER}" in shown


def test_candidates_and_none(regbot):
    load(regbot, bug(1, LEDGER, summary="[sig-data] Ledgers should compact"))
    options = ["--test", "[sig-data] Ledgers should compact"]
    answer = regbot.json("match", *options, stdin="the disk is full")
    assert (answer["outcome"], answer["bug"], answer["candidates"]) == ("candidates", None, [1])
    assert "bug 1, summary: [sig-data]" in regbot.text("match", *options, stdin="the disk is full")
    assert regbot.text("match", "-", stdin="the disk is full") == "No known bug matches.\n"


def test_each_known_line_of_a_long_log_is_found(regbot):
    load(regbot, bug(1, LEDGER), bug(2, TUNNEL))
    noise = [f"error: widget {chr(97 + i % 26)}{chr(97 + i // 26 % 26)}o is late {'.' * 200}" for i in range(3000)]
    answer = regbot.json("match", stdin="\n".join([*noise, LEDGER, *noise, TUNNEL, *noise]))
    assert {(e["bug"], e["line_number"]) for e in answer["evidence"]} == {(1, 3001), (2, 6002)}
    assert sorted(answer["bugs"]) == [1, 2]


def test_batch(regbot):
    load(regbot, bug(1, LEDGER))
    lines = [{"id": "a", "test": None, "text": LEDGER}, {"id": 7, "test": "t", "text": ""}]
    batch = regbot.write("batch.jsonl", "\ufeff" + "\r\n\r\n".join(map(json.dumps, lines)))
    assert [(a["id"], a["bug"], a["candidates"]) for a in regbot.json("match", "--batch", batch)] == [
        ("a", 1, [1]), (7, None, [])]
    assert regbot.text("match", "--batch", batch).splitlines()[1].split() == ["a", "linked", "1", "1"]


@pytest.mark.parametrize("line, cause", [("{", "batch.jsonl:2:"), ('{"id": 1}', 'a string "text"'), ("[]", '"text"')])
def test_a_bad_batch_names_its_line(regbot, line, cause):
    assert cause in regbot.error("match", "--batch", regbot.write("batch.jsonl", f'{{"text": "a"}}\n{line}\n'))


def test_wrong_use(regbot):
    assert "no text" in regbot.error("match", status=2)
    assert "one file" in regbot.error("match", "disk", "is", "full", status=2)
    assert "not both" in regbot.error("match", "a", "--batch", "b", status=2)
    assert "missing.log" in regbot.error("match", "missing.log", status=None)
    assert "UTF-16" in regbot.error("match", regbot.write("wide.log", LEDGER.encode("utf-16")))
    assert "bug 5 is not" in regbot.error("signatures", 5)
    regbot.configure(matching={"link_confidence": 0.2})
    assert "link_confidence is 0.2" in regbot.error("signatures", 5, status=None)


def test_closed_bugs_are_matched_for_90_days(regbot):
    load(regbot, bug(1, LEDGER, changed="2024-03-10", **closed("ERRATA")),
         bug(2, TUNNEL, changed="2024-02-20", **closed("ERRATA")))
    assert (linked(regbot, LEDGER), linked(regbot, TUNNEL)) == ([1], [])
    assert "closed too long ago" in regbot.text("signatures", 2)
    regbot.configure(matching={"closed_within": "120d"})
    assert linked(regbot, TUNNEL) == [2]


def test_duplicates_count_toward_their_original(regbot):
    load(regbot, bug(1, "No log, sorry."), bug(2, "Me too.", changed="2023-02-01", **closed("DUPLICATE", dupe_of=1)),
         bug(3, LEDGER, changed="2023-02-01", **closed("DUPLICATE", dupe_of=2)),
         bug(4, TUNNEL, **closed("DUPLICATE", dupe_of=99)))
    evidence = regbot.json("match", stdin=LEDGER)["evidence"][0]
    assert (evidence["bug"], evidence["quoted_in"], evidence["outcome"]) == (1, 3, "linked")
    assert linked(regbot, TUNNEL) == [4]
    assert regbot.json("signatures", 3)["duplicates"] == [2, 3]


def test_a_cycle_of_duplicates_ends(regbot):
    load(regbot, bug(1, LEDGER, **closed("DUPLICATE", dupe_of=2)), bug(2, "Same.", **closed("DUPLICATE", dupe_of=1)))
    assert linked(regbot, LEDGER) == []


def test_a_restricted_duplicate_lends_no_words(regbot):
    load(regbot, bug(1, "No log."),
         bug(2, f"{LEDGER} at bigcorp", groups=["private"], **closed("DUPLICATE", dupe_of=1)))
    answer = regbot.json("match", stdin=LEDGER)
    assert answer["bug"] == 1 and "bigcorp" not in json.dumps(answer)


def test_the_release_picks_among_clones(regbot):
    copy = f"+++ This bug was initially created as a clone of Bug #1 +++\n\n{LEDGER}"
    load(regbot, bug(1, LEDGER, target_release=["4.11.0"]), bug(2, copy, target_release=["4.10.z"]),
         bug(3, copy, target_release=["4.1.z"]))
    assert regbot.json("match", stdin=LEDGER)["candidates"] == [1]
    assert [linked(regbot, LEDGER, "--release", release) for release in ["4.11", "4.10", "4.1", "4.9"]] == [
        [1], [2], [3], [1]]


def test_the_bots_comments_and_later_ones_are_no_source(regbot):
    regbot.configure(bugzilla={"user": "regbot@example.com"})
    load(regbot, bug(1, LEDGER, creator="regbot@example.com"), bug(2, TUNNEL, changed="2024-07-01"))
    assert (linked(regbot, LEDGER), linked(regbot, TUNNEL)) == ([], [])
    regbot.now = "2024-07-02T00:00:00Z"
    assert linked(regbot, TUNNEL) == [2]


def test_signatures_name_their_weakness(regbot):
    site = Site(regbot)
    for _ in range(5):
        site.run(journal=[TUNNEL])
    site.bug(1, LEDGER, TUNNEL, "error: context deadline exceeded", "https://search.example.com/?search=%28unclosed")
    site.sync()
    assert [(s["comment"], s["weakness"]) for s in regbot.json("signatures", 1)["signatures"]] == [
        (0, None), (1, "routine"), (2, "generic"), (3, "invalid")]
    assert regbot.json("signatures", 1, "--all")["signatures"][0]["text"] == "Summary <n>"
    assert "(routine)" in regbot.text("signatures", 1)
    assert linked(regbot, TUNNEL) == []


# For each real thread, a few words of each line that its people were talking about, and the line's kind.
THREADS = {
    "eviction-blocked-by-missing-cni": [("message", "disruption budget"), ("message", "Missing CNI")],
    "gcp-upgrade-impact-disputed": [("message", "SetNetworkStatus"), ("message", "still updating"),
                                    ("search", "i/o timeout"), ("test", "functioning cluster")],
    "ovn-upgrade-failure": [("message", "waitForDaemonsetRollout"), ("message", "monitoring is degraded")],
    "router-drain-passed-between-teams": [("message", "router-default-<id>"), ("message", "no route to host"),
                                          ("message", "being terminated"), ("search", "Pools")],
    "slow-eviction-fix-verified": [("output", "downloads-<id>"), ("output", "drain complete")],
}


@pytest.mark.parametrize("thread", THREADS)
def test_real_threads(regbot, corpus: Path, thread):
    load(regbot, bug(1, (corpus / "threads" / f"{thread}.txt").read_text()))
    signatures = [s for s in regbot.json("signatures", 1, "--all")["signatures"] if s["kind"] != "prose"]
    for kind, words in THREADS[thread]:
        assert any(s["kind"] == kind and words in s["text"] for s in signatures), words
    assert not [s["text"] for s in signatures if s["text"].startswith(("I ", "We ", "[root@"))]
