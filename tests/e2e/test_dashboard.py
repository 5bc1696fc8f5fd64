"""The dashboard, on a release in which every text that people or CI can write is hostile."""

import csv
import html
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from urllib.parse import quote, urljoin, urlsplit

import pytest

from browser import Browser
from chat import Chat
from commit_project import BUG, Project
from measured_release import CAUSE, START, Release, tag
from program import Regbot
from prow_runs import DAY, HOUR, iso
from service import Service, configure_service
from stored import rows

HOSTILE = "=cmd() <script>alert(1)</script> <!channel> \"'></pre></title></svg><img src=x onerror=alert(2)> {{site}}"
TEST = f"{HOSTILE} upgrades"
UNFILED = "panic: ledger <script>alert(1)</script> <!channel> overflowed while summing quotas of suspended tenants"
SECRET_FAULT = "error: token issuer accepted a certificate signed by an unknown authority"
SECRET_BUG, SECRET_WORD = 7654321, "embargoed"
PHONE = 360


@contextmanager
def serving(regbot: Regbot) -> Iterator[Service]:
    regbot.configure(http={"listen": "127.0.0.1:0"})
    with Chat() as chat, Service(regbot, chat) as service:
        yield service


def words(page: str) -> str:
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.S)).split())


def read(service: Service, path: str, status: int = 200) -> str:
    reply = service.request(path)
    assert reply.status == status, f"{path}: {words(reply.text)}"
    return words(reply.text)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Bug 1 begins on day 4 on GCP, and its fix of day 8 does not work."""
    regbot = Regbot(tmp_path_factory.mktemp("dashboard"))
    release = Release(regbot, changes={4: f"Flush the route table {HOSTILE}", 8: f"Bug 1: {HOSTILE}"})
    for day in release.days:
        release.runs(day, 4, {TEST: f"{HOSTILE}\n{CAUSE}"} if day >= 4 else None)
        release.runs(day, 4, job="aws-upgrade")
        release.runs(day, 2, {"the ledger balances": UNFILED} if day >= 6 else None, job="azure")
    release.bucket.run("=cmd()", payload=tag(10))
    regbot.configure(policy={"file_component": "Ledger"})
    release.runs(10, 3, {"tokens are checked": SECRET_FAULT}, job="metal")
    release.runs(11, 1, {TEST: f"{HOSTILE}\n{CAUSE}"}, build="77",
                 journal="Sep 12 03:15:00 node kubelet[1]: error: mounting <script>alert(4)</script> was refused\n")
    release.bug(summary=HOSTILE, component=HOSTILE, keywords=["UpgradeBlocker"], depends_on=[SECRET_BUG])
    release.bug(SECRET_BUG, summary=SECRET_WORD, groups=["security"], keywords=["UpgradeBlocker"],
                comments=[{"text": f"{SECRET_WORD}\n```\n{SECRET_FAULT}\n```"}])
    release.sync()
    with closing(sqlite3.connect(regbot.folder / "state" / "regbot.db")) as database, database:
        database.execute("UPDATE runs SET url = 'javascript:alert(3)' WHERE build = '77'")  # no reader lets it in
    with serving(regbot) as service:
        yield service


def crawl(service: Service, *starts: str) -> dict[str, str]:
    """Everything that links lead to, by path."""
    found, waiting = {}, list(starts)
    while waiting:
        if (path := waiting.pop()) not in found:
            reply = service.request(path)
            assert reply.status == 200, f"{path}: {words(reply.text)}"
            found[path] = reply.text
            links = map(html.unescape, re.findall(r' href="([/?][^"#]*)"', reply.text))
            waiting += [urljoin(path, link) for link in links]
    return found


@pytest.fixture(scope="module")
def pages(site):
    return crawl(site, "/", "/search?q=error|script|" + SECRET_WORD[:5])


def cluster_of(site: Service) -> str:
    [cluster] = [cluster["id"] for cluster in site.regbot.json("clusters") if "ledger" in cluster["title"]]
    return cluster


def test_links_lead_to_every_kind_of_page_and_each_shows_its_sources(pages):
    assert {urlsplit(path).path.split("/")[1] for path in pages} == {
        "", "bugs", "bug", "clusters", "cluster", "blockers", "jobs", "runs", "run", "payloads", "payload", "search",
        "actions", "action", "reports", "news", "tests", "test", "review"}
    for path, page in pages.items():
        assert "/report." in path or "prow: read 2020-09-13 00:00" in page, path


def test_restricted_bugs_never_show(site, pages):
    assert SECRET_BUG in [bug["bug"] for bug in site.regbot.json("bugs")]
    for path, page in pages.items():
        assert str(SECRET_BUG) not in page and SECRET_WORD not in page, path
    for suffix in ["", "/runs", "/suspects"]:
        assert (read(site, f"/bug/{SECRET_BUG}{suffix}", 404).replace(str(SECRET_BUG), "5")
                == read(site, f"/bug/5{suffix}", 404))
    assert site.request(f"/find?q={SECRET_BUG}").headers["Location"].startswith("/search?")


def test_hostile_text_stays_text_in_a_browser(site, tmp_path):
    action = next(action["id"] for action in site.regbot.json("actions") if action["bug"] == 1)
    hostile = ["/", "/bugs", "/bug/1", "/bug/1/suspects", "/blockers", "/clusters", f"/cluster/{cluster_of(site)}",
               f"/cluster/{cluster_of(site)}/runs", "/run/77", f"/payload/{tag(4)}", "/search?q=" + quote("<script>"),
               "/actions?list=queued", f"/action/{action}", "/reports/2020-W37", "/reports/2020-W37/report.html",
               "/" + quote(HOSTILE), "/tests", "/test?name=" + quote(TEST), "/news?since=30d", "/review"]
    with Browser(tmp_path) as browser:
        for path in [*hostile, "/jobs", "/runs?job=" + quote(HOSTILE), "/payloads", "/reports"]:
            browser.open(site.address() + path, PHONE)
            if path in hostile:
                text = browser.evaluate("document.body.innerText")
                assert re.search(r"<script>alert\(.+\)</script> <!channel>", text), path
            assert browser.evaluate("document.querySelectorAll('script, img, [onerror]').length") == 0, path
            assert browser.evaluate("[...document.links].every(link => link.protocol.startsWith('http'))"), path
            assert browser.cut_off() == [], path
            requested = [event["request"]["url"] for event in browser.reported("Network.requestWillBeSent")]
            assert len([url for url in requested if not url.startswith("data:")]) == 1, requested
            complaints = [event["entry"] for event in browser.reported("Log.entryAdded")]
            assert [entry for entry in complaints if entry["source"] != "network"] == [], path

        backgrounds = set()
        for scheme in ["light", "dark"]:
            browser.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
            backgrounds.add(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(backgrounds) == 2


def test_the_overview_says_what_needs_a_person(site):
    _, blockers, fixes, unfiled, bugs = re.split(
        "Upgrade blockers|Fixes that did not work|Failures with no bug|Bugs by runs lost", read(site, "/"))
    assert f"File a bug for cluster {cluster_of(site)}" in read(site, "/")
    assert f"1 {HOSTILE}" in blockers and "suspected" in blockers
    assert f"1 {HOSTILE}" in fixes
    assert cluster_of(site) in unfiled and "12 runs" in unfiled
    assert "2020-09-12: 5 runs 29 Runs by day" in bugs


def test_a_bugs_page_marks_onset_and_fix(site):
    page = site.request("/bug/1").text
    assert re.search(r'class="onset" x="([\d.]+)%"', page)[1] == f"{100 * 4 / 12:.2f}"
    assert re.search(r'class="fix" x1="([\d.]+)%"', page)[1] == f"{100 * 8 / 12:.2f}"
    for fact in [f"{tag(3)}: 0 of 4 runs", f"{tag(4)}: 4 of 4 runs", "platform gcp", "It did not work",
                 "acme/routes#104", "Who is impacted?", CAUSE]:
        assert fact in words(page)


def test_a_long_series_shares_bars_and_loses_no_run(regbot):
    release = Release(regbot, days=1)
    for minute in range(250):
        release.runs(0, 1, {"a": CAUSE}, payload=f"4.6.0-0.ci-2020-09-01-{minute // 60:02}{minute % 60:02}00",
                     finished=START + 6 * HOUR, log=None)
    release.bug()
    release.sync()
    with serving(regbot) as service:
        bars = re.findall(r": (\d+) of \d+ runs?</title>", service.request("/bug/1").text)
        assert len(bars) <= 120 and sum(map(int, bars)) == 250
        first, second = (service.request(path).text for path in ["/runs?result=failure", "/runs?page=2&result=failure"])
        assert 'href="/runs?page=2&amp;result=failure" rel="next"' in first and 'rel="next"' not in second
        assert len(set(re.findall('href="(/run/[^"]+)', first + second))) == 250 and "201 to 250" in second
        for path in ["/bug/1/runs?page=2", "/search?q=route&page=5"]:
            assert "201 to 250" in read(service, path)


def test_runs_with_no_payload_are_charted_by_day_in_each_release(regbot):
    release = Release(regbot, days=2)
    release.runs(0, 2, {"a": CAUSE}, payload=None)
    release.runs(1, 1, {"a": CAUSE}, payload=None, release="4.7")
    release.bug()
    release.sync()
    with serving(regbot) as service:
        page = service.request("/bug/1").text
        assert "2020-09-01: 2 of 2 runs" in page and "/payload/" not in page and 'href="?release=4.7">' in page
        assert "2020-09-02: 1 of 1 run" in read(service, "/bug/1?release=4.7")


def test_a_runs_timeline_places_its_lines(site):
    assert re.search(r"Started .* \+15m (bug 1 )?\S+/journal:1 .*<script>.* Finished: failure", read(site, "/run/77"))
    assert 'cx="25%"' in site.request("/run/77").text


def test_previews_are_the_exact_comments(site):
    shown = [action for action in site.regbot.json("actions") if action["bug"] != SECRET_BUG]
    queue = "".join(site.request(f"/actions?list={name}").text for name in ["decide", "queued"])
    previews = sorted(html.unescape(re.sub("</?a[^>]*>", "", text))
                      for text in re.findall("<pre>(.*?)</pre>", queue, re.S))
    comments = sorted(site.regbot.json("actions", "show", action["id"])["comment"] for action in shown)
    assert len(previews) > 3 and previews == comments
    for link in ["/runs?job=periodic-4.6-e2e-gcp-upgrade", "/test?name=the%20ledger%20balances", f"/payload/{tag(8)}"]:
        assert f'<a href="{link}">' in queue
    newest = max(action["id"] for action in shown if action["state"] == "planned")
    assert f'"/action/{newest}"' in queue
    assert f'"/action/{newest}"' not in site.request(f"/actions?list=queued&before={newest}").text


def test_reports_download_as_the_command_writes_them(site):
    for extension, name in [("md", "markdown"), ("csv", "csv")]:
        assert (site.request(f"/reports/2020-W37/report.{extension}").text
                == site.regbot.json("report", "--week", "2020-W37", "--format", name)["document"])
    cells = [cell for row in csv.reader(site.request("/reports/2020-W37/report.csv").text.splitlines()) for cell in row]
    assert any("=cmd()" in cell for cell in cells) and not any(cell.startswith("=") for cell in cells)
    assert site.get("/reports/2020-W37/report.json")["week"] == "2020-W37"


def test_the_box_leads_to_what_was_typed(site):
    for typed, location in [(" #1 ", "/bug/1"), ("Bug 1", "/bug/1"),
                            ("https://bugs.example.com/show_bug.cgi?id=1#c2", "/bug/1"),
                            (cluster_of(site), f"/cluster/{cluster_of(site)}"),
                            (f"Cluster {cluster_of(site)}", f"/cluster/{cluster_of(site)}"),
                            (tag(2), f"/payload/{tag(2)}"), ("77", "/run/periodic-4.6-e2e-gcp-upgrade/77"),
                            ("periodic-4.6-e2e-azure", "/runs?job=periodic-4.6-e2e-azure"),
                            ("the ledger balances", "/test?name=the%20ledger%20balances"),
                            ("a (b\r\nc", "/search?literal=on&q=a%20%28b%0D%0Ac"), ("", "/search")]:
        reply = site.request("/find?q=" + quote(typed))
        assert (reply.status, reply.headers["Location"]) == (303, location)


@pytest.mark.parametrize("path, status, message", [
    ("/nothing", 404, "no page /nothing"), ("/bug/", 404, "unknown"), ("/bug/x", 404, "bug x is unknown"),
    ("/bug/1?release=9", 404, 'release "9"'), ("/cluster/c0", 404, "no cluster"), ("/run/a/b", 404, "a/b"),
    ("/payload/none", 404, "none"), ("/action/999", 404, "no action 999"), ("/action/x", 400, "whole number"),
    ("/actions?list=x", 400, "decide, queued"), ("/actions?before=-1", 400, "number"), ("/bugs?days=x", 400, "0 to"),
    ("/runs?result=x", 400, "x"), ("/search?q=(((", 400, "Plain text"),
    ("/runs?page=0", 400, "1 to 100"), ("/jobs?sort=x", 400, "failure_rate"), ("/reports/soon", 400, "soon")])
def test_a_bad_address_gets_a_page_that_says_why(site, path, status, message):
    assert message in read(site, path, status)


def test_an_empty_site_warns_loudly_of_a_stale_source_and_a_pause(regbot):
    regbot.configure(ci=[{"name": "prow", "type": "prow", "url": "missing"}])
    regbot.run("pause")
    with serving(regbot) as service:
        for path in ["/", "/bugs", "/clusters", "/blockers", "/actions", "/payloads", "/jobs", "/runs", "/reports",
                     "/reports/2020-W39", "/search?q=x"]:
            assert "prow (ci) is stale: never read" in (page := read(service, path)) and "Writes are paused" in page
            assert service.request(path).text.count('role="alert"') == 2


def test_a_sites_broken_template_is_named(regbot):
    regbot.write("own/web/bugs.mustache", "{{#open}}")
    regbot.configure(templates_dir="own")
    with serving(regbot) as service:
        assert "web/bugs.mustache" in read(service, "/bugs", 500)


def test_daily_tallies_follow_unlinking_retention_and_the_clock(regbot):
    def check() -> int:
        assert rows(regbot, "SELECT * FROM subject_days ORDER BY 1, 2") == rows(
            regbot, "SELECT finished / 86400 AS day, subject, count (*) AS runs"
                    " FROM subject_runs JOIN runs ON runs.id = run GROUP BY 1, 2 ORDER BY 1, 2")
        assert rows(regbot, "SELECT * FROM run_days WHERE runs OR failed ORDER BY 1") == rows(
            regbot, "SELECT finished / 86400 AS day, count (*) AS runs, sum (result <> 'success') AS failed"
                    " FROM runs WHERE result <> 'aborted' GROUP BY 1 ORDER BY 1")
        return len(rows(regbot, "SELECT * FROM subject_days"))

    release = Release(regbot, days=4)
    for day in release.days:
        release.runs(day, 2, {"a": CAUSE})
        release.runs(day, 1, result="aborted")
        release.runs(day, 1, {"a": CAUSE}, finished=START + day * DAY + 20 * HOUR)
        release.runs(day, 1, {"b": UNFILED})
    release.bug()
    release.sync()
    assert check() == 8

    end, regbot.now = regbot.now, iso(START + 3 * DAY + 12 * HOUR)
    with serving(regbot) as service:
        assert "2020-09-04: 2 runs 11 Runs by day 15 failed of 15" in read(service, "/")

    regbot.now = end
    regbot.configure(retention="2d")
    regbot.run("sync")
    assert check() == 4
    regbot.run("unlink", 1, next(run["id"] for run in regbot.json("runs") if run["bugs"]))
    assert check() > 0 and regbot.json("bugs") == []


def test_jobs_are_sorted_and_filtered(site):
    def jobs(query: str) -> list[str]:
        return re.findall(r'href="/runs\?job=periodic-4.6-e2e-([^"]+)', site.request("/jobs" + query).text)

    assert jobs("") == ["gcp-upgrade", "azure", "aws-upgrade", "metal"]
    assert "e2e-metal 3 of 3 3" in read(site, "/jobs")
    assert jobs("?sort=job") == sorted(jobs(""))
    assert jobs("?sort=runs&job=upgrade") == ["gcp-upgrade", "aws-upgrade"]


def test_search_marks_the_match_and_has_a_total(site):
    page = site.request("/search?q=virtual+address&job=gcp").text
    assert "lost the <mark>virtual address</mark> of the" in page
    assert "All jobs 49 67% 100% 67%" in words(page) and "in jobs named *gcp*" in page


def test_the_statement_and_the_blockers_lead_on(site):
    statement = re.search(r'id="impact".*?</section>', site.request("/bug/1").text, re.S)[0]
    assert f'<a href="/payload/{tag(4)}">{tag(4)}</a>' in statement
    assert re.search(r'<a href="(https?://[^"]+)">\1</a>', statement)
    verdict = site.regbot.json("impact", 1)["recommendation"]["verdict"]
    assert f'class="tag {verdict}" href="/bug/1#impact"' in site.request("/blockers").text


def test_the_statement_links_tests_and_runs_but_no_address_that_it_cut(regbot):
    line = f"Sep 01 03:15:00 node kubelet[1]: {CAUSE}: Get https://api.example.com/{'pods/' * 60}: i/o timeout"
    for number in range(6):
        regbot.write(f"{number}/journal.log", line + "\n")
        regbot.write(f"{number}/junit.xml", '<testsuite><testcase name="it comes up"><failure/></testcase></testsuite>')
        regbot.run("ingest", number, "--job", "e2e-gcp", "--id", number, "--payload", tag(number // 3))
    regbot.write("bugs.json", json.dumps({"bugs": [{"id": 1, "summary": "Down", "comments": [{"text": line}]}]}))
    regbot.run("bugs", "import", "bugs.json")
    regbot.run("sync")
    with serving(regbot) as service:
        statement = re.search(r'id="impact".*?</section>', service.request("/bug/1").text, re.S)[0]
        assert "https://api.example.com/pods/" in statement and 'href="https://api' not in statement
        assert 'href="/test?name=it%20comes%20up"' in statement
        assert re.search(r'<a href="/run/(e2e-gcp/\d)">\1</a>', statement)

        assert f"{tag(1)} 3 3 {tag(0)} 3 3" in read(service, "/payloads")
        assert service.request(f"/find?q={tag(1)}").headers["Location"] == f"/payload/{tag(1)}"


def test_the_reports_page_links_what_it_names_and_its_files_do_not(site):
    page = site.request("/reports/2020-W36").text
    broke = re.search(r"<b>Broke:</b>.*", page)[0]
    assert 'href="/bug/1"' in broke and f'href="/payload/{tag(4)}"' in broke
    assert 'href="/runs?job=periodic-4.6-e2e-gcp-upgrade"' in page and "job=platform" not in page
    assert "<small>2020-08-24</small><small>2020-09-06</small>" in page
    for extension in ["html", "md"]:
        assert 'href="/' not in site.request(f"/reports/2020-W36/report.{extension}").text


def test_a_payloads_costliest_cause_comes_first_with_or_without_a_bug(regbot):
    release = Release(regbot, days=1)
    release.runs(0, 2, {"a": CAUSE})
    release.runs(0, 3, {"b": UNFILED})
    for word in "alder birch cedar damson elm fir ginkgo hazel ivy juniper".split():
        release.runs(0, 1, {word: f"panic: {word} {word[::-1]} broke"})
    release.bug()
    release.sync()
    with serving(regbot) as service:
        page = read(service, f"/payload/{tag(0)}")
        assert re.search(r"Why its runs failed c\w+ panic: ledger .*? 3 runs 1 Upgrades hang.* 2 smaller causes", page)
        assert "Fixes that did not work" not in read(service, "/")


def test_a_bugs_page_opens_with_what_waits_for_a_decision(regbot):
    release = Release(regbot, days=1)
    regbot.configure(actions={"comment": "propose"})
    release.runs(0, 2, {"a": CAUSE})
    release.bug()
    release.sync()
    with serving(regbot) as service:
        assert re.search(r"To decide: Comment on bug 1 .* Rate in 4.6", read(service, "/bug/1"))


def test_a_payload_puts_its_bugs_suspect_first(site):
    assert re.search(r"Flush the route table .* first suspect of bug 1", read(site, f"/payload/{tag(4)}"))
    assert "is put down to other changes" in read(site, f"/payload/{tag(5)}")


def test_a_clusters_page_has_the_proposal_to_file_it(site):
    assert re.search(r"File a bug for cluster .* proposed .* Component Ledger .* regbot actions approve",
                     read(site, f"/cluster/{cluster_of(site)}"))


@pytest.mark.parametrize("silence", [[], ["mute", 1], ["actions", "reject", "--all"]], ids=["off", "mute", "reject"])
def test_a_failed_fix_is_listed_whatever_regbot_may_say(regbot, silence):
    release = Release(regbot, changes={8: "Bug 1: keep the address"})
    if not silence:
        regbot.configure(actions={"not-fixed": "off"})
    for day in release.days:
        release.runs(day, 4, {"a": CAUSE} if day >= 4 else None)
    release.bug()
    release.sync()
    if silence:
        regbot.run(*silence)
        regbot.run("sync")
    with serving(regbot) as service:
        assert f"16 of 16 runs failed with the fix, which came with {tag(8)}" in read(service, "/")


def test_a_bugs_runs_are_those_that_its_page_counted(regbot):
    release = Release(regbot, changes={6: "Bug 1: keep the address"})
    for day in release.days:
        release.runs(day, 6, {"a": CAUSE} if 3 <= day < 6 else None)
    release.runs(5, 1, {"a": CAUSE}, finished=START + 11 * DAY)
    release.runs(5, 2, {"a": CAUSE}, result="aborted")
    release.runs(5, 3, {"a": CAUSE}, release="4.7")
    release.bug()
    release.sync()
    with serving(regbot) as service:
        page = service.request("/bug/1").text
        assert "It worked" in page and f"2020-09-12 00:00, on {tag(5)} without the fix" in words(page)
        more = re.search(r'href="([^"]+)">more<', page)[1]
        assert "19 runs show every release" in read(service, more)
        assert "22 runs" in read(service, "/bug/1/runs")
        listed = len(regbot.json("runs", 1, "--release", "4.6"))
        assert f"{listed} runs show every release" in read(service, more + "&all=on")


def test_a_tests_page_and_the_ranking(site):
    assert "the ledger balances" in read(site, "/tests?by=failing&q=LEDGER") and "upgrades" not in read(
        site, "/tests?q=ledger").split("Tests Failing")[1]
    page = read(site, "/test?name=the+ledger+balances")
    assert "12 of 12 runs" in page and f"Behind its failures {cluster_of(site)}" in page
    for path in ["/run/77", "/bug/1"]:
        assert f'href="/test?name={quote(TEST, safe="")}"' in site.request(path).text
    assert "Tests with this in their name all, ranked the ledger balances" in read(site, "/search?literal=on&q=ledger")
    assert "no test's name has" in read(site, "/test?name=nothing+like+it", 404)


def test_flaked_tests_are_named_and_a_long_list_of_clusters_is_cut(regbot):
    release = Release(regbot, days=1)
    release.runs(0, 1, {"it wobbles": "error: lost a race", "a": CAUSE}, passes=["it wobbles"], build="5")
    for word in "alder birch cedar damson elm fir ginkgo hazel ivy juniper kapok larch maple nutmeg oak pine".split():
        release.runs(0, 1, {word: f"panic: {word} {word[::-1]} broke"})
        release.runs(0, 1, {word.upper(): f"error: cannot open the {word}wood{word} catalogue of {word}s"})
    release.sync()
    assert "Flaked, or did not block:\n  it wobbles" in regbot.text("explain", 5)
    with serving(regbot) as service:
        assert "1 test flaked or did not block it wobbles flaked" in read(service, "/run/5")
    count = len(regbot.json("clusters"))
    assert count > 20 and regbot.text("clusters").endswith(f"And {count - 20} more; --limit 0 shows all.\n")
    assert len(regbot.text("clusters", "--limit", 0).splitlines()) == count + 1


def test_a_project_with_only_commits_hears_of_nothing_else(regbot):
    project = Project(regbot)
    for message, results in [("Start", "pppp"), ("Tidy", "pppp"), ("Resize portraits", "ff")]:
        project.commit(message)
        project.runs(results)
    regbot.run("sync")
    commands = [f"bug {BUG}", f"impact {BUG}", f"suspects {BUG}", f"verify {BUG}", "explain 10", "payloads", "review",
                "news --since 30d", "status"]
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            texts = {path: words(page) for path, page in crawl(service, "/").items() if "/report." not in path}
            texts |= {f"chat {command}": re.sub(r"<\S+\|", "", service.say(command)) for command in commands}
    texts |= {command: regbot.text(*command.split()) for command in commands}
    assert "2 of 2 runs in scope Scope" in texts[f"/bug/{BUG}"] and "Commit" in texts["/payloads"]
    for place, text in texts.items():
        assert not re.search(r"payload|fleet|stream|blocker|upgrade|[0-9a-f]{40}", text, re.I), (place, text)
