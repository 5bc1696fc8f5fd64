"""Files that arrive one by one under one job and id add up to one run."""

from concurrent.futures import ThreadPoolExecutor

from prow_runs import Bucket, NOW, junit
from stored import collect, hits, only_run


def ingest(regbot, files, *options):
    for name, content in files.items():
        regbot.write(name, content)
    return regbot.json("ingest", *files, "--job", "e2e", "--id", 9, *options)["runs"][0]


def outline(run):
    return run["result"], run["tests"], run["failed"]


def test_shards_add_up_and_a_file_replaces_itself(regbot):
    ingest(regbot, {"a.xml": junit({"pays": "card declined"}), "a.log": "first shard\n"},
           "--url", "https://ci.example.com/9", "--payload", "abc", "--variant", "os=linux")
    run = ingest(regbot, {"b.xml": junit(passes=["ships"]), "b.log": "second shard\n"})
    assert outline(run) == ("failure", 2, 1) and run["outcome"] == "updated"
    assert (run["url"], run["payload"], run["variants"]["os"]) == ("https://ci.example.com/9", "abc", "linux")
    assert outline(ingest(regbot, {"a.xml": junit({"pays": "card declined"})})) == ("failure", 2, 1)
    assert len(hits(regbot, "card declined")) == 1 and len(hits(regbot, "shard")) == 2

    assert outline(ingest(regbot, {"a.xml": junit(passes=["pays"]), "a.log": "mended\n"})) == ("success", 2, 0)
    assert hits(regbot, "declined|first") == [] and set(only_run(regbot)["logs"]) == {"a.log", "b.log"}


def test_shards_may_use_the_same_names(regbot):
    ingest(regbot, {"junit.xml": junit({"pays": "card declined"}, ["starts"]), "out.log": "shard one\n"})
    run = ingest(regbot, {"junit.xml": junit(passes=["ships", "starts"]), "out.log": "shard two\n"})
    assert outline(run) == ("failure", 3, 1)
    assert sorted(hits(regbot, "shard")) == [("out-2.log", 1, "shard two"), ("out.log", 1, "shard one")]


def test_a_pass_on_another_platform_erases_nothing(regbot):
    ingest(regbot, {"junit.xml": junit({"pays": "card declined"})}, "--variant", "os=linux")
    run = ingest(regbot, {"junit.xml": junit(passes=["pays"])}, "--variant", "os=mac")
    assert outline(run) == ("failure", 1, 1) and "os" not in run["variants"]
    assert outline(ingest(regbot, {"bsd/junit.xml": junit(passes=["pays", "ships"])})) == ("failure", 2, 1)


def test_the_worst_result_holds(regbot):
    ingest(regbot, {"a.log": "no disk\n"}, "--result", "failure")
    assert ingest(regbot, {"b.xml": junit(passes=["ships"])}, "--result", "success")["result"] == "failure"
    assert ingest(regbot, {"c.log": "needs no result\n"})["result"] == "failure"
    assert ingest(regbot, {"a.log": "no disk\n"}, "--result", "success")["result"] == "success"


def test_a_damaged_shard_stays_named_until_it_is_sent_whole(regbot):
    ingest(regbot, {"a.xml": junit(passes=["pays"])[:-5]})
    run = ingest(regbot, {"b.xml": junit(passes=["ships"])})
    assert (run["result"], run["problems"]) == ("error", ["a.xml: it is cut short"])
    run = ingest(regbot, {"a.xml": junit(passes=["pays"])})
    assert (run["result"], run["problems"]) == ("success", [])


def test_shards_at_the_same_moment(regbot):
    regbot.run("runs")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: ingest(regbot, {f"{n}.xml": junit({f"test {n}": "x"})}), range(6)))
    assert len(only_run(regbot)["failures"]) == 6


def test_a_file_is_added_to_a_run_that_a_source_gave(regbot):
    regbot.now = NOW
    Bucket(regbot).run("e2e", build="9", failures={"pays": "card declined"}, log="the console\n")
    collect(regbot)
    assert ingest(regbot, {"late.xml": junit(passes=["ships"])})["result"] == "failure"
    assert list(only_run(regbot)["failures"]) == ["pays"] and hits(regbot, "the console")


def test_a_run_that_gains_a_shard_is_matched_again(regbot):
    cause = "LedgerError: the closing balance of account group differs from its journal"
    bug = {"id": 5, "summary": "Ledger", "status": "NEW", "comments": [{"id": 1, "count": 0, "text": cause}]}
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [bug]}))
    ingest(regbot, {"a.xml": junit(passes=["ships"])})
    regbot.run("sync")
    ingest(regbot, {"b.xml": junit({"closes": cause})})
    regbot.run("sync")
    ingest(regbot, {"c.xml": junit(passes=["pays"])})
    regbot.run("sync")
    assert [run["bugs"] for run in regbot.json("runs")] == [[5]]
