"""The mirrors that regbot fetches itself, from servers on loopback."""

import random
import ssl
import subprocess

import pytest
from git_payloads import PREFIX, Release
from git_server import GitServer, TunnelProxy

TOKEN = "sesame-0123456789"


class Site:
    """Two payloads with one change between them, and a repository that never changes."""

    def __init__(self, regbot):
        self.regbot, self.release = regbot, Release(regbot)
        self.sdn, self.quiet = self.release.repo("openshift/sdn"), self.release.repo("openshift/quiet")
        self.old = self.release.build()
        self.sdn.switch("release-4.6")
        self.sdn.merge(1, "Only on a release branch")
        self.new = self.release.build()

    def sync(self, remote, **settings):
        self.regbot.configure(git=[{"prefix": PREFIX, "remote": remote} | settings])
        return " ".join(self.regbot.json("sync")["warnings"])

    def pulls(self):
        return [change["pr"] for change in self.regbot.json("changes", self.old, self.new)["changes"]]

    def mirrors(self):
        return sorted(path.name for path in self.regbot.folder.glob("state/mirrors/*/openshift/*"))


@pytest.fixture
def site(regbot):
    regbot.configure(state_dir="state")
    return Site(regbot)


@pytest.fixture
def server(site):
    with GitServer(site.release.root) as started:
        yield started


def test_fetches_only_what_is_needed_when_it_is_needed(regbot, site, server):
    assert site.sync(server.url) == ""
    assert site.pulls() == [1]
    assert site.mirrors() == ["sdn.git"]

    server.requests.clear()
    regbot.run("sync")
    assert server.requests == []

    site.sdn.merge(2, "Later")
    site.new = site.release.build()
    regbot.run("sync")
    assert site.pulls() == [1, 2]
    assert server.requests.count("GET /openshift/sdn/info/refs") == 1


def test_fetches_from_a_folder(site):
    assert site.sync("git") == ""
    assert site.pulls() == [1]


def test_token(regbot, site, server):
    server.token = TOKEN
    assert "asks for a login" in site.sync(server.url)
    regbot.environment["GIT_TOKEN"] = "wrong"
    assert "refused the token" in site.sync(server.url, token_env="GIT_TOKEN")
    regbot.environment["GIT_TOKEN"] = TOKEN
    assert site.sync(server.url, token_env="GIT_TOKEN") == ""
    assert site.pulls() == [1]
    assert not any(TOKEN.encode() in path.read_bytes() for path in regbot.folder.glob("state/**/*") if path.is_file())


def test_redirect_to_another_host_is_not_followed(regbot, site, server):
    with GitServer(site.release.root, TOKEN, address="127.0.0.2") as other:
        server.token, server.redirect = TOKEN, other.url
        assert "redirect" in site.sync(server.url, token_file=str(regbot.write("token", TOKEN)))
        assert other.requests == []


def test_gitconfig_cannot_send_the_fetch_elsewhere(regbot, site, server):
    with GitServer(site.release.root) as other:
        regbot.environment["HOME"] = str(regbot.folder)
        regbot.write(".gitconfig", f'[url "{other.url}"]\ninsteadOf = {server.url}\n')
        assert site.sync(server.url) == ""
        assert other.requests == []


def test_deadline_then_pause_then_recovery(regbot, site, server):
    site.quiet.merge(2, "Also changed")
    site.new = site.release.build()
    server.hang = True
    assert "more than the `timeout` of 1s" in site.sync(server.url, timeout="1s")
    assert len(server.requests) == 1

    server.hang = False
    regbot.run("sync")
    assert site.pulls() == [1]
    assert site.sync(server.url) == ""
    assert sorted(site.pulls()) == [1, 2]


@pytest.mark.parametrize("name, trusted, works", [("localhost", True, True), ("localhost", False, False),
                                                  ("other.example.com", True, False)])
def test_certificates_are_checked(regbot, site, name, trusted, works):
    server = GitServer(site.release.root)
    certificate = server.use_tls(regbot.folder, name)
    regbot.configure(network={"ca_file": str(certificate)} if trusted else {})
    with server:
        warnings = site.sync(server.url)
        assert warnings == "" if works else "certificate" in warnings
        assert bool(server.requests) == works


@pytest.mark.parametrize("no_proxy, tunnelled", [("example.com", True), ("example.com, localhost", False)])
def test_proxy(regbot, site, no_proxy, tunnelled):
    server = GitServer(site.release.root)
    certificate = server.use_tls(regbot.folder)
    with server, TunnelProxy(server) as proxy:
        regbot.configure(network={"ca_file": str(certificate), "proxy": proxy.url, "no_proxy": no_proxy})
        assert site.sync(server.url) == ""
        assert bool(proxy.requests) == tunnelled
    assert site.pulls() == [1]


@pytest.mark.parametrize("variable", [None, "https_proxy", "HTTPS_PROXY", "ALL_PROXY"])
def test_a_proxy_needs_no_scheme(regbot, site, variable):
    server = GitServer(site.release.root)
    certificate = server.use_tls(regbot.folder)
    with server, TunnelProxy(server) as proxy:
        address = proxy.url.removeprefix("http://")
        regbot.environment |= {variable: address} if variable else {}
        regbot.configure(network={"ca_file": str(certificate)} | ({} if variable else {"proxy": address}))
        assert site.sync(server.url) == "" and proxy.requests


def test_a_server_with_only_tls_1_3_is_explained(regbot, site):
    server = GitServer(site.release.root)
    regbot.configure(network={"ca_file": str(server.use_tls(regbot.folder, oldest=ssl.TLSVersion.TLSv1_3))})
    with server:
        warning = site.sync(server.url)
    assert "TLS 1.3" in warning and "`mirror`" in warning


def test_a_repository_that_always_hangs_starves_no_other(regbot, site, server):
    site.quiet.merge(2, "Also changed")
    site.new = site.release.build()
    server.hang = "quiet"
    for _ in range(2):
        assert "more than the `timeout`" in site.sync(server.url, timeout="1s")
    assert "POST /openshift/sdn/git-upload-pack" in server.requests


def bulk(kilobytes):
    return {"data.txt": random.Random(kilobytes).randbytes(kilobytes * 1000).hex()}


def test_disk_budget(regbot, site, server):
    for number, name in enumerate(["a", "b", "c"]):
        repo = site.release.repo(f"openshift/{name}")
        site.release.build()
        repo.merge(1, "Large", bulk(300 + number))
        site.release.build()
        assert site.sync(server.url, disk_budget="1MB") == ""
    assert "a.git" not in site.mirrors() and "c.git" in site.mirrors()
    assert sum(path.stat().st_size for path in regbot.folder.glob("state/mirrors/**/*") if path.is_file()) < 10**6

    site.quiet.merge(1, "Too large", bulk(600))
    site.release.build()
    assert "more than half of `disk_budget`" in site.sync(server.url, disk_budget="1MB")
    assert site.pulls() == [1]


def test_existing_clones_are_only_read(regbot, site):
    subprocess.run(["git", "clone", "-q", site.sdn.path, regbot.folder / "clones/openshift/sdn"], check=True)
    regbot.configure(git=[{"prefix": PREFIX, "mirror": "clones"}])
    regbot.run("sync")
    assert site.pulls() == [1]

    site.sdn.merge(2, "Not in the clone")
    site.release.build()
    assert "has no commit" in regbot.json("sync")["warnings"][0]
    assert "work tree" in site.sync("git", mirror="clones", fetch=True)
