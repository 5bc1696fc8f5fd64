"""Collecting Prow's runs, from a folder and, through the stand-in server, from a bucket."""

import gzip
import shutil

import pytest
from ci_server import Reply
from gcs_server import BUCKET, GcsServer
from prow_runs import DAY, HOUR, NOW, REPORT, Bucket, iso, junit, seconds, write
from stored import collect, hits, only_run, runs

JOB = "periodic-ci-4.6-e2e-aws"
T = seconds(NOW)
COMMIT = "c0ffee" * 6 + "abcd"


def set_source(regbot, **settings):
    regbot.configure(ci=[regbot.config["ci"][0] | settings])


@pytest.fixture
def remote(regbot):
    bucket = Bucket(regbot)
    with GcsServer(bucket.root) as bucket.server:
        set_source(regbot, url=f"{bucket.server.url}/{BUCKET}")
        regbot.configure(network={"attempts": 1})
        yield bucket


@pytest.fixture(params=["folder", "server"])
def bucket(request, regbot):
    return Bucket(regbot) if request.param == "folder" else request.getfixturevalue("remote")


def test_a_run_is_stored_once_with_all_that_is_known(regbot, bucket):
    folder = bucket.run(JOB + "-upgrade", failures={"a": "timed out"}, finished=T - DAY, duration=5400,
                        payload="4.6.0-0.nightly-2020-09-14-000000", from_payload="4.5.8", journal="kernel: oops\n",
                        files={"artifacts/pods/a b#c.log": gzip.compress(b"pod says\n"), "artifacts/pom.xml": "<a/>"})
    assert collect(regbot)["stored"] == 1
    run = only_run(regbot)
    assert (run["build"], run["result"], run["started"], run["finished"], run["tests"], run["partial"]) \
        == (folder.name, "failure", T - DAY - 5400, T - DAY, 2, 0)
    assert (run["payload"], run["from_payload"]) == ("4.6.0-0.nightly-2020-09-14-000000", "4.5.8")
    assert run["variants"] == {"release": "4.6", "from_release": "4.5", "upgrade": "minor", "platform": "aws",
                               "network": "sdn", "architecture": "amd64", "topology": "ha"}
    assert run["failures"]["a"]["duration"] == 1.5
    assert sorted(text for _, _, text in hits(regbot, "oops|pod says|timed")) \
        == ["kernel: oops", "pod says", "timed out"]
    assert collect(regbot)["stored"] == 0 and only_run(regbot)["id"] == run["id"]


def test_presubmits_batches_and_globs(regbot, bucket):
    pull = bucket.run("pull-e2e", pull=7)
    batch = bucket.root / "pr-logs/pull/batch/pull-e2e/12"
    write(batch / "finished.json", {"timestamp": T - HOUR, "result": "SUCCESS"})
    main, summary = bucket.run("e2e"), bucket.run("aggregated-e2e")
    for unwanted in ["e2e-longer", "pull-lint", "other"]:
        bucket.run(unwanted)
    write(main.parent / "latest-build.txt", main.name)
    set_source(regbot, jobs=["e2e", "pull-*", "*-e2e"], exclude=["*-lint"])
    collect(regbot)
    assert {name: run["kind"] for name, run in runs(regbot).items()} == {
        f"e2e/{main.name}": "periodic", f"aggregated-e2e/{summary.name}": "aggregate",
        f"pull-e2e/{pull.name}": "presubmit", "pull-e2e/12": "presubmit"}


def test_runs_finish_in_any_order(regbot, bucket):
    bucket.run(JOB, build="999", result="pending")
    bucket.run(JOB, build="1000")
    bucket.run(JOB, build="1001", finished=T + HOUR)
    assert collect(regbot)["waiting"] == 2
    assert list(runs(regbot)) == [f"{JOB}/1000"]
    bucket.run(JOB, build="999")
    regbot.now = iso(T + 2 * HOUR)
    assert collect(regbot)["stored"] == 2


def test_files_that_arrive_late_are_read(regbot, bucket):
    folder = bucket.run(JOB, result="failure", passes=[], finished=T - 60)
    collect(regbot)
    assert collect(regbot)["updated"] == 0
    write(folder / REPORT, junit({"late": "it broke"}))
    regbot.now = iso(T + 2 * DAY)
    assert collect(regbot)["updated"] == 1
    assert list(only_run(regbot)["failures"]) == ["late"]


def test_the_pod_replaces_the_reporters_outcome(regbot, bucket):
    reported = {"timestamp": T - 5 * HOUR, "passed": False, "result": "error", "metadata": {"uploader": "crier"}}
    bucket.run(JOB, build="5", files={"finished.json": reported})
    collect(regbot)
    assert only_run(regbot)["result"] == "error"
    bucket.run(JOB, build="5")
    collect(regbot)
    assert only_run(regbot)["result"] == "success"


def test_a_run_that_never_finishes_times_out(regbot, bucket):
    bucket.run(JOB, result="pending", finished=T - 3 * DAY)
    collect(regbot)
    assert only_run(regbot)["result"] == "error" and "did not finish" in only_run(regbot)["problems"]


def test_the_window_can_be_widened(regbot, bucket):
    for days in [1, 29, 31, 50, 100]:
        bucket.run(JOB, finished=T - days * DAY)
    assert [collect(regbot)["stored"], collect(regbot)["stored"]] == [2, 0]
    set_source(regbot, backfill="365d")
    assert collect(regbot)["stored"] == 2, "what retention would delete is not fetched"


def test_a_damaged_run_does_not_stop_the_others(regbot, bucket):
    bucket.run(JOB, build="1", files={REPORT: "<html>Bad gateway</html>"})
    bucket.run(JOB, build="2", files={"finished.json": "{"})
    bucket.run(JOB, build="3", files={"prowjob.json": "[]"})
    write(bucket.root / "pr-logs/directory/pull/4.txt", "gs://results/pr-logs/../../etc")
    summary = collect(regbot, status=1)
    assert (summary["stored"], summary["unread"]) == (2, 1) and "4.txt does not point" in summary["error"]
    assert [warning.split(": ")[:2] for warning in summary["warnings"]] \
        == [[f"{JOB}/2", "finished.json"], [f"{JOB}/1", REPORT]]
    assert runs(regbot)[f"{JOB}/1"]["partial"] and not runs(regbot)[f"{JOB}/3"]["partial"]


def environment(**images):
    variables = [{"name": f"RELEASE_IMAGE_{name}", "value": f"registry:5000/ocp{tag}"} for name, tag in images.items()]
    return {"prowjob.json": {"spec": {"pod_spec": {"containers": [{"env": variables}]}}}}


@pytest.mark.parametrize("files, expected", [
    (environment(ARM64_LATEST=":4.6.2", ARM64_INITIAL=":4.6.1"), ("4.6.2", "4.6.1", None)),
    (environment(LATEST=":4.6.2", INITIAL=":4.6.2"), ("4.6.2", None, None)),
    (environment(LATEST="@sha256:1234"), (None, None, None)),
    ({"artifacts/e2e/gather-extra/artifacts/clusterversion.json":
      {"items": [{"status": {"history": [{"version": "4.6.2"}, {"version": "4.5.1"}]}}]}}, ("4.6.2", "4.5.1", None)),
    ({"prowjob.json": {"spec": {"type": "postsubmit", "refs": {"org": "o", "repo": "r", "base_sha": COMMIT}}}},
     (COMMIT, None, "o/r")),
    ({"prowjob.json": None, "started.json": {"repos": {"o/r": "main"}, "repo-commit": COMMIT}}, (COMMIT, None, "o/r")),
])
def test_what_was_tested(regbot, files, expected):
    Bucket(regbot).run(JOB, files=files)
    collect(regbot)
    run = only_run(regbot)
    assert (run["payload"], run["from_payload"], run["repository"]) == expected


@pytest.mark.parametrize("finished, result", [
    ({"result": "ABORTED", "passed": False}, "aborted"), ({"passed": True}, "success"), ({"passed": False}, "failure"),
    ({"result": "SUCCESS", "passed": None}, "success"), ({}, "error"),
])
def test_results(regbot, finished, result):
    Bucket(regbot).run(JOB, files={"finished.json": finished | {"timestamp": T - HOUR}})
    collect(regbot)
    assert only_run(regbot)["result"] == result


def test_a_link_is_never_a_script(regbot):
    folder = Bucket(regbot, web_url="https://ci.example.com").run(
        JOB, files={"prowjob.json": {"status": {"url": "javascript:alert(1)"}}})
    collect(regbot)
    assert only_run(regbot)["url"] == f"https://ci.example.com/logs/{JOB}/{folder.name}"


def test_two_sources_with_one_job_name(regbot):
    Bucket(regbot).run(JOB)
    first = regbot.config["ci"][0]
    regbot.configure(ci=[first, first | {"name": "second"}])
    assert "give second a job_prefix" in collect(regbot)["warnings"][0]
    regbot.configure(ci=[first | {"name": "renamed"}, first | {"name": "second", "job_prefix": "second/"}])
    assert (collect(regbot)["stored"], len(runs(regbot))) == (1, 2)


def test_a_missing_source_fails_alone(regbot):
    Bucket(regbot).run(JOB)
    regbot.configure(ci=[{"name": "gone", "type": "prow", "url": "absent"}, *regbot.config["ci"]])
    summary = collect(regbot, status=1)
    assert summary["stored"] == 1 and summary["error"].startswith("gone: there is no folder")
    checks = {check["name"]: check["ok"] for check in regbot.json("doctor", status=1)["checks"]}
    assert (checks["gone"], checks["prow"]) == (False, True)


def test_gs_urls_with_a_folder_a_token_and_short_pages(regbot, remote):
    for _ in range(5):
        remote.run(JOB, failures={"a": "b"})
    (remote.root / "team").mkdir()
    shutil.move(remote.root / "logs", remote.root / "team")
    remote.server.page_size, remote.server.authorization = 2, "Bearer s3cr3t-token"
    set_source(regbot, url=f"gs://{BUCKET}/team", endpoint=remote.server.url)
    assert "403" in collect(regbot, status=1)["error"]
    set_source(regbot, token_file=str(regbot.write("token", "s3cr3t-token\n")))
    assert collect(regbot)["stored"] == 5
    assert all(list(run["failures"]) == ["a"] for run in runs(regbot).values())


@pytest.mark.parametrize("renewed_in_time", [True, False])
def test_a_token_that_expires_in_a_pass_loses_nothing(regbot, remote, renewed_in_time):
    def expire(target):
        if "junit_e2e.xml" in target and remote.server.authorization == "Bearer old":
            regbot.write("token", "new" if renewed_in_time else "old")
            remote.server.authorization = "Bearer new"

    for _ in range(40):
        remote.run(JOB, failures={"a": "b"})
    set_source(regbot, token_file=str(regbot.write("token", "old")))
    remote.server.authorization, remote.server.before = "Bearer old", expire
    if not renewed_in_time:
        assert "401" in collect(regbot, status=1)["error"]
        regbot.write("token", "new")
    collect(regbot)
    assert [list(run["failures"]) for run in runs(regbot).values()] == [["a"]] * 40


def test_a_pass_with_nothing_new_asks_once_for_each_job(regbot, remote):
    for job in ["a", "b"]:
        for hours in range(2, 14):
            remote.run(job, finished=T - hours * HOUR)
    collect(regbot)
    remote.server.requests.clear()
    collect(regbot)
    assert len(remote.server.requests) == 3 + 2, "three folders of jobs, and two jobs"


@pytest.mark.parametrize("counters", [True, False])
def test_a_backfill_stops_at_the_edge_of_its_window(regbot, remote, counters):
    for days in range(1, 100):
        remote.run(JOB, finished=T - days * DAY, build=str(1010 - days) if counters else None, passes=[])
    set_source(regbot, backfill="60h")
    regbot.configure(network={"parallel": 2})
    assert collect(regbot)["stored"] == 2
    assert sum("finished.json" in request for request in remote.server.requests) < (35 if counters else 15)
    remote.server.requests.clear()
    collect(regbot)
    assert len(remote.server.requests) == 4


def test_a_busy_server_is_asked_again(regbot, remote):
    remote.run(JOB, failures={"a": "b"})
    regbot.configure(network={"attempts": 3})
    remote.server.fail("junit_e2e.xml", 429, times=1)
    assert collect(regbot)["stored"] == 1 and not only_run(regbot)["partial"]


@pytest.mark.parametrize("fault", [503, Reply(b"<testsuite>", headers={"Content-Length": "99", "Connection": "close"})])
def test_a_failed_download_holds_back_only_its_run(regbot, remote, fault):
    remote.run(JOB, build="1", failures={"a": "b"})
    remote.run(JOB, build="2")
    remote.server.fail("/1/" + REPORT, fault, times=1)
    assert f"{JOB}/1" in collect(regbot, status=1)["error"] and list(runs(regbot)) == [f"{JOB}/2"]
    collect(regbot)
    assert list(runs(regbot)[f"{JOB}/1"]["failures"]) == ["a"]


@pytest.mark.parametrize("status, failed_passes", [(403, 0), (500, 2)])
def test_a_report_that_never_comes_leaves_its_run_partial(regbot, remote, status, failed_passes):
    remote.run(JOB)
    remote.server.fail("junit_e2e.xml", status)
    for _ in range(failed_passes):
        collect(regbot, status=1)
    collect(regbot)
    assert only_run(regbot)["partial"] and str(status) in only_run(regbot)["problems"]


@pytest.mark.parametrize("fault", [500, Reply(b"<html>Please log in</html>"),
                                   Reply(b'{"error": {"code": 503}}')])
def test_a_failed_page_is_not_a_short_listing(regbot, remote, fault):
    for _ in range(3):
        remote.run(JOB)
    remote.server.page_size = 2
    remote.server.fail("pageToken", fault, times=1)
    assert collect(regbot, status=1)["stored"] == 0
    assert collect(regbot)["stored"] == 3


def test_real_metadata(regbot, corpus):
    bucket = Bucket(regbot)
    regbot.now = "2022-12-13T00:00:00Z"
    folder = bucket.run("pull-e2e", pull=27600, build="1602362182819909632", result="pending")
    shutil.copy(corpus / "prow/metadata/prowjob-presubmit-failure-2022.json", folder / "prowjob.json")
    collect(regbot)
    run = only_run(regbot)
    assert (run["kind"], run["result"], run["finished"] - run["started"], run["repository"]) \
        == ("presubmit", "failure", 4788, "https://github.com/openshift/origin")
