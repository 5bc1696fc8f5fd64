"""The mirror of the tracker: paging, logins, disappearance and failures."""

import sqlite3
import ssl
import subprocess

import pytest
from desk import START, action, open_desk

OLD = {"creation_time": "2020-08-01T00:00:00Z", "last_change_time": "2020-08-01T00:00:00Z"}


@pytest.fixture
def desk(regbot):
    with open_desk(regbot) as opened:
        yield opened


def stored_text(desk):
    [path] = desk.regbot.folder.rglob("*.db")
    with sqlite3.connect(path) as database:
        return repr([database.execute(f"SELECT * FROM {table}").fetchall() for table in ["bugs", "bug_comments"]])


def is_search(request):
    return request.path == "/rest/bug"


@pytest.mark.parametrize("server", ["stock", "redhat"])
def test_pages_that_are_cut_short_are_all_read(regbot, server):
    with open_desk(regbot, server) as desk:
        desk.tracker.site.max_page = 20
        desk.tracker.load({"id": number, **OLD} for number in range(1, 46))
        regbot.run("sync")
        assert list(desk.mirror()) == list(range(1, 46))


def test_a_failed_page_fails_the_sync_and_no_bug_is_gone(desk):
    desk.tracker.site.max_page = 20
    desk.tracker.load({"id": number, **OLD} for number in range(1, 46))
    desk.run()
    desk.wait(hours=1)
    desk.tracker.update(45, summary="changed")
    desk.wait(hours=1)
    desk.tracker.fault = lambda request: "html" if request.get("v1") == "20" else None
    assert "not JSON" in desk.regbot.json("sync", status=1)["errors"][0]["message"]
    assert [bug["accessible"] for bug in desk.mirror().values()] == [True] * 45


def test_a_change_during_a_failed_pass_is_read_by_the_next(desk):
    desk.tracker.connect(desk.regbot, recheck=0)
    bug = desk.tracker.file()
    desk.run()
    desk.wait(hours=1)
    desk.tracker.update(bug, summary="changed")
    desk.wait(hours=1)
    desk.tracker.fail_once("cut", lambda request: request.path.endswith("/history"))
    desk.run(ok=False)
    desk.wait(hours=1)
    desk.run()
    assert desk.mirror()[bug]["summary"] == "changed"


def test_a_second_change_in_the_same_second_is_seen(desk):
    bug = desk.tracker.file()
    desk.run()
    desk.tracker.comment(bug, "same second")
    desk.wait(hours=1)
    assert desk.run()["changed"] == 1
    assert "same second" in stored_text(desk)


def test_a_quiet_sync_reads_no_comments_and_changes_nothing(desk):
    desk.tracker.load({"id": number, **OLD} for number in range(1, 201))
    desk.run()
    desk.wait(minutes=2)
    desk.tracker.requests.clear()
    assert desk.run()["read"] == 0
    assert [request.path for request in desk.tracker.requests] == [
        "/rest/valid_login", "/rest/time", "/rest/bug", "/rest/bug"]


def test_the_first_sync_takes_open_and_recent_bugs_and_what_they_refer_to(desk):
    ancient = {"creation_time": "2015-01-01T00:00:00Z", "last_change_time": "2015-01-01T00:00:00Z"}
    closed = {"status": "RESOLVED", "resolution": "FIXED"}
    duplicate = {"status": "RESOLVED", "resolution": "DUPLICATE"}
    desk.tracker.load([{"id": 1, **ancient, "depends_on": [6, 7]}, {"id": 2, **ancient, **closed},
                       {"id": 3, **duplicate, "dupe_of": 4}, {"id": 4, **ancient, **duplicate, "dupe_of": 5},
                       {"id": 5, **ancient, **closed}, {"id": 6, "product": "Other"}, {"id": 7, "groups": ["security"]},
                       {"id": 8, "product": "Other"}])
    desk.run()
    assert {number: bug["accessible"] for number, bug in desk.mirror().items()} == {
        1: True, 3: True, 4: True, 5: True, 6: True, 7: False}


def test_one_hidden_bug_does_not_spoil_the_batch(desk):
    bugs = [desk.tracker.file(description=f"text {number}") for number in range(3)]
    hidden = desk.tracker.bugs.all[bugs[1]]
    desk.tracker.after = lambda request: is_search(request) and hidden["groups"].append("security")
    desk.run(*(action("comment", bug) for bug in bugs))
    assert [len(desk.tracker.bot_comments(bug)) for bug in bugs] == [1, 0, 1]
    assert "not accessible" in desk.regbot.text("bugs", "list", "--all")
    assert "text 1" not in stored_text(desk) and "text 2" in stored_text(desk)

    desk.wait(days=1)
    desk.tracker.requests.clear()
    desk.run()
    assert not [request for request in desk.tracker.requests if request.path.startswith(f"/rest/bug/{bugs[1]}")]


def test_known_bugs_are_rechecked_in_turns_and_come_back_when_opened(desk):
    desk.tracker.connect(desk.regbot, recheck=2)
    desk.tracker.load({"id": number, **OLD} for number in range(1, 6))
    desk.run()
    desk.tracker.restrict(5)
    seen = [desk.run()["hidden"] for _ in range(3)]
    assert sum(seen) == 1 and not desk.mirror()[5]["accessible"]
    desk.tracker.update(5, groups={"remove": ["security"]})
    desk.run()
    assert desk.mirror()[5]["accessible"]


@pytest.mark.parametrize("minutes, passes", [(2, 5), (600, 1)])
def test_a_restricted_bug_is_dropped_within_ten_minutes_however_large_the_mirror(desk, minutes, passes):
    desk.tracker.connect(desk.regbot, recheck=2)
    desk.tracker.load({"id": number, **OLD} for number in range(1, 51))
    desk.run()
    for bug in [1, 25, 50]:
        desk.tracker.restrict(bug)
    for _ in range(passes):
        desk.wait(minutes=minutes)
        desk.run()
    assert [number for number, bug in desk.mirror().items() if not bug["accessible"]] == [1, 25, 50]


def test_private_comments_are_not_stored_even_when_the_bot_sees_them(desk):
    desk.tracker.site.insiders.add(desk.tracker.bot)
    bug = desk.tracker.file(description="before\0after")
    desk.tracker.update(bug, comment={"body": "customer name", "is_private": True})
    desk.run()
    assert "customer name" not in stored_text(desk) and "after" in stored_text(desk)


@pytest.mark.parametrize("server, auth", [("stock", "header"), ("stock", "bearer"), ("redhat", "header"),
                                          ("mozilla", "bearer")])
def test_a_key_that_the_server_ignores_is_no_quiet_success(regbot, server, auth):
    with open_desk(regbot, server) as desk:
        desk.tracker.connect(regbot, auth=auth)
        assert "bugzilla.auth" in desk.run(ok=False)["errors"][0]
        assert not any(map(is_search, desk.tracker.requests))


def test_a_bad_key_is_tried_once_and_never_shown(desk):
    desk.regbot.configure(network={"attempts": 4})
    desk.regbot.write("bugzilla.key", "revoked-key\r\n")
    done = desk.regbot.run("sync", status=1)
    assert "306" in done.stdout + done.stderr and "revoked-key" not in done.stdout + done.stderr
    assert len(desk.tracker.requests) == 1


def test_the_key_can_come_from_the_environment_and_a_dry_run_needs_none(desk):
    bug, settings = desk.tracker.file(), desk.regbot.config["bugzilla"]
    del settings["api_key_file"]
    desk.regbot.configure(mode="dry-run")
    desk.run()
    assert list(desk.mirror()) == [bug]
    desk.regbot.configure(mode="live")
    assert "live mode needs an API key" in desk.run(ok=False)["errors"][0]
    desk.regbot.configure(bugzilla=settings | {"api_key_env": "MY_KEY"})
    desk.regbot.environment["MY_KEY"] = desk.tracker.bot_key
    assert desk.run(action("comment", bug))["writes"] == 1


def test_an_unknown_product_is_no_empty_tracker(desk):
    desk.tracker.connect(desk.regbot, products=["OpenShift"])
    assert "no product 'OpenShift'" in desk.run(ok=False)["errors"][0]
    assert "bugzilla.products" in desk.regbot.run("doctor", status=1).stdout


def test_doctor_notes_what_the_site_lacks(desk):
    desk.tracker.site.keywords.remove("ImpactStatementProposed")
    desk.tracker.site.has_needinfo = False
    desk.regbot.configure(components=[{"name": "Networking"}, {"name": "Storage"}])
    notes = desk.regbot.text("doctor")
    assert all(word in notes for word in ["ImpactStatementProposed", "needinfo", "'Storage'"])
    assert "'Networking'" not in notes


@pytest.mark.parametrize("fault, minutes", [("maintenance", 60), ("too-many", 10)])
def test_a_long_retry_after_is_honoured_across_passes(desk, fault, minutes):
    desk.regbot.configure(network={"attempts": 4})
    desk.tracker.fail_once(fault, is_search)
    desk.run(ok=False)
    desk.tracker.requests.clear()
    desk.wait(minutes=minutes - 1)
    assert "left alone until" in desk.run(ok=False)["errors"][0]
    assert desk.tracker.requests == []
    desk.wait(minutes=1)
    desk.run()


def test_a_redirect_is_not_followed_and_the_error_holds_no_address(desk):
    desk.tracker.fail_once("redirect", is_search)
    [message] = desk.run(ok=False)["errors"]
    assert "302" in message and desk.tracker.bot_key not in message and "127.0.0.1" not in message
    assert "/rest/elsewhere" not in [request.path for request in desk.tracker.requests]


def test_requests_go_through_the_configured_proxy(desk):
    bug = desk.tracker.file()
    desk.regbot.configure(network={"proxy": desk.tracker.url})
    desk.run()
    assert list(desk.mirror()) == [bug]
    assert all(request.target.startswith("http://") for request in desk.tracker.requests)


def test_a_sites_own_authority_is_trusted_only_when_configured(desk):
    key, certificate = (desk.regbot.folder / name for name in ["key.pem", "ca.pem"])
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate], check=True,
                   capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    desk.tracker.server.socket = context.wrap_socket(desk.tracker.server.socket, server_side=True)
    desk.tracker.connect(desk.regbot, url=desk.tracker.url.replace("http:", "https:"))
    assert "network.ca_file" in desk.run(ok=False)["errors"][0]
    assert desk.tracker.requests == []
    desk.regbot.configure(network={"ca_file": "ca.pem"})
    desk.run()


def test_import_reads_every_servers_shapes(regbot):
    def closing(old, status, resolution=""):
        return [{"when": START, "who": "a@example.com", "changes": [
            {"field_name": "status", "removed": old, "added": status},
            {"field_name": "resolution", "removed": "", "added": resolution}]}]
    later = {"last_change_time": "2020-10-01T00:00:00Z"}
    regbot.write("bugs.json", {"bugs": [
        {"id": 1},
        {"id": "2", "status": "VERIFIED", "component": ["Etcd"], "version": ["4.5"], "target_release": ["4.6.0"],
         "external_bugs": [{"ext_bz_bug_id": "org/repo/pull/3", "type": {"url": "https://github.com/"}}]},
        {"id": 3, "status": "VERIFIED", "resolution": "FIXED", **later,
         "history": closing("CONFIRMED", "RESOLVED", "FIXED") + [{"when": "2020-09-20T00:00:00Z", "changes": [
             {"field_name": "status", "removed": "RESOLVED", "added": "VERIFIED"}]}]},
        {"id": 4, "status": "ON_QA", "whiteboard": "x [No-Regbot]", "groups": ["security"],
         "flags": [{"name": "needinfo", "status": "?", "requestee": "b@example.com"}]},
        {"id": 5, "status": "CLOSED", "resolution": "NOTABUG",
         "comments": [{"text": "+++ This bug was initially created as a clone of Bug #2 +++"}]},
        {"id": 6, "status": "CLOSED", "resolution": "DUPLICATE", "dupe_of": 1}]})
    assert [regbot.json("bugs", "import", "bugs.json")["changed"] for _ in range(2)] == [6, 0]
    bugs = regbot.json("bugs", "list", "--all")
    assert [bug["state"] for bug in bugs] == ["open", "verified", "fixed", "fix-merged", "declined", "duplicate"]
    assert [bugs[1][name] for name in ["component", "version", "target_release", "pull_requests"]] == [
        "Etcd", "4.5", "4.6.0", ["https://github.com/org/repo/pull/3"]]
    assert (bugs[2]["state_since"], bugs[4]["clone_of"]) == (START, 2)
    assert [bugs[3][name] for name in ["opted_out", "restricted", "needinfo"]] == [True, True, ["b@example.com"]]


def test_import_takes_a_file_saved_on_windows(regbot):
    regbot.write("bugs.json", '\ufeff{"bugs": [\r\n\r\n{"id": 1, "summary": "é", "status": "closed"}]}\r\n')
    regbot.run("bugs", "import", "bugs.json")
    assert [(bug["summary"], bug["state"]) for bug in regbot.json("bugs", "list", "--all")] == [("é", "fixed")]


@pytest.mark.parametrize("content, cause", [
    ('{"bugs": [{"id": 1}]}'.encode("utf-16"), "UTF-16"),
    ('{"bugs": [{"id": 1},\n{"id": 2', "line 2"),
    ({"bugs": [{"id": 1}, {"summary": "x"}]}, "entry 2"),
    ({"bugs": [{"id": 1, "comments": "x"}]}, '"comments" is not a list'),
    ({"bugs": [{"id": 1, "creation_time": "last week"}]}, "last week"),
    ({"bugs": [{"id": 1}], "total_matches": 45}, "1 of 45"),
    ({"error": True, "code": 102}, "code 102"),
    ({"id": 1}, '{"bugs"'),
    ('{"bugs": ' + "[" * 1000, "nest"),
])
def test_a_bad_import_names_the_cause_and_stores_nothing(regbot, content, cause):
    regbot.write("bugs.json", content)
    message = regbot.error("bugs", "import", "bugs.json")
    assert "bugs.json" in message and cause in message
    assert regbot.json("bugs", "list", "--all") == []
