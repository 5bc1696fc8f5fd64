"""The service as a process: health, signals, logs, listeners and logins."""

import base64
import json
import shutil
import socket
import ssl
import subprocess

import pytest

from chat import Chat, slack_headers
from service import TOKENS, Service, bearer, configure_service, wait_for


@pytest.fixture
def service(regbot):
    """Configured, and not yet started."""
    with Chat() as chat:
        configure_service(regbot, chat)
        yield Service(regbot, chat)


@pytest.fixture
def silent_server():
    """Takes connections, and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        yield server


def set_http(regbot, **keys):
    regbot.configure(http=regbot.config["http"] | keys)


def test_health_and_metrics_show_each_source(regbot, service):
    (regbot.folder / "results/logs").mkdir(parents=True)
    regbot.configure(ci=[{"name": "here", "type": "prow", "url": "results"},
                         {"name": "gone", "type": "prow", "url": "missing"}])
    with service:
        wait_for(lambda: service.metrics()['regbot_source_stale{kind="ci",name="here"}'] == 0)
        wait_for(lambda: service.metrics()['regbot_source_failing{kind="ci",name="gone"}'] == 1)
        metrics = service.metrics()
        assert metrics['regbot_source_last_success_timestamp_seconds{kind="ci",name="here"}'] > 1e9
        assert metrics['regbot_source_last_success_timestamp_seconds{kind="ci",name="gone"}'] == 0
        assert metrics["regbot_outbox_depth"] == 0
        for path in "/healthz", "/readyz":
            health = service.get(path)
            assert [(s["name"], s["stale"]) for s in health["sources"]] == [("here", False), ("gone", True)]
            assert health["ready"] and "missing" not in json.dumps(health)


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is absent")
def test_promtool_accepts_the_metrics(regbot, service):
    regbot.configure(ci=[{"name": "ci", "type": "prow", "url": "missing"}])
    with service:
        service.get("/healthz")
        subprocess.run(["promtool", "check", "metrics"], input=service.request("/metrics").text, text=True, check=True)


def test_a_hanging_source_holds_up_nothing_and_sigterm_ends_it(regbot, service, silent_server):
    (regbot.folder / "results/logs").mkdir(parents=True)
    regbot.configure(network={"timeout": "1h"},
                     bugzilla={"url": f"http://127.0.0.1:{silent_server.getsockname()[1]}", "products": ["P"]},
                     ci=[{"name": "here", "type": "prow", "url": "results", "poll_interval": "1s"}])
    with service:
        hung, _ = silent_server.accept()
        service.wait_for_passes("ci/here")
        assert service.metrics()['regbot_task_running{task="bugs"}'] == 1
        assert "help" in service.say("help")
        assert regbot.json("runs") == []
    hung.close()


def test_reload_takes_a_good_configuration_and_keeps_the_old_on_a_bad_one(regbot, service):
    with service:
        address = service.address()
        regbot.configure(ci=[{"name": "added", "type": "prow", "url": "missing"}])
        assert service.reload()
        wait_for(lambda: service.metrics().get('regbot_task_passes_total{task="ci/added"}'))

        for broken in {"mode": "lvie"}, {"state_dir": "elsewhere"}, {"http": {"listen": "0.0.0.0:0"}}:
            regbot.write("regbot.yaml", regbot.config | broken)
            assert not service.reload()
            assert service.metrics()["regbot_config_last_reload_successful"] == 0
            assert service.get("/healthz")["sources"][0]["name"] == "added"
        assert "lvie" in service.log and "takes a restart" in service.log and "need a login" in service.log

        regbot.configure(ci=[])
        regbot.write("secrets/chat-secret", "rotated")
        assert service.reload()
        body = service.chat.form("help")
        assert service.request("/chat/slack", body, slack_headers(body)).status == 401
        assert service.request("/chat/slack", body, slack_headers(body, secret="rotated")).status == 200
        assert 'regbot_task_passes_total{task="ci/added"}' not in service.metrics()
        assert service.address() == address


def test_logs_can_be_json(regbot, service):
    regbot.configure(service={"log_format": "json"}, ci=[{"name": "gone", "type": "prow", "url": "missing"}])
    with service:
        service.wait_for_log("warning")
    lines = [json.loads(line) for line in service.log.splitlines()]
    assert any(line["task"] == "ci/gone" and "missing" in line["message"] for line in lines)
    assert lines[-1]["level"] == "info" and lines[-1]["time"].endswith("Z")


def test_what_stops_it_from_starting_is_named(regbot, service, silent_server):
    with service:
        assert "another `regbot serve`" in regbot.error("serve")
    assert "already in use" in regbot.error("serve", "--listen", f"127.0.0.1:{silent_server.getsockname()[1]}")
    assert "HOST:PORT" in regbot.error("serve", "--listen", "8080", status=2)
    regbot.write("secrets/read", "short")
    assert "16 characters" in regbot.error("serve")
    regbot.configure(http={"listen": "127.0.0.1:0"})
    regbot.write("secrets/chat-secret", "\n")
    assert "signing_secret_file" in regbot.error("serve")


def test_requests_from_elsewhere_need_a_login(service):
    password = {"Authorization": "Basic " + base64.b64encode(f"ann:{TOKENS['write']}".encode()).decode()}
    with service:
        assert service.request("/api/v1/help", headers={}).status == 401
        for elsewhere in {"Host": "regbot.example.com"}, {"X-Forwarded-For": "192.0.2.1"}:
            for path in "/", "/api/v1/help", "/api/v1/openapi.json":
                refusal = service.request(path, headers=elsewhere)
                assert refusal.status == 401 and refusal.headers["WWW-Authenticate"].startswith("Basic")
            assert service.request("/api/v1/help", headers=elsewhere | {"Authorization": "Bearer no"}).status == 401
            assert service.request("/api/v1/help", headers=elsewhere | bearer("read")).status == 200
            assert service.request("/api/v1/help", headers=elsewhere | password).status == 200
            assert service.request("/healthz", headers=elsewhere).status == 200
        assert service.request("/api/v1/pause", {}, password).status == 401
        assert "default-src 'none'" in service.request("/").headers["Content-Security-Policy"]


def test_loopback_is_open_only_on_a_site_that_expects_no_visitors(regbot, service):
    set_http(regbot, tokens=[])
    with service:
        assert service.request("/api/v1/help", headers={}).status == 200
        for elsewhere in {"Host": "regbot.example.com"}, {"X-Forwarded-For": "192.0.2.1"}:
            assert service.request("/api/v1/help", headers=elsewhere).status == 401
        set_http(regbot, public_url="https://regbot.example.com")
        assert service.reload()
        assert [service.request(path, headers={}).status for path in ["/", "/api/v1/help", "/healthz"]] \
            == [401, 401, 200]


def test_a_login_proxy_counts_only_from_its_addresses(regbot, service):
    set_http(regbot, login_proxy={"user_header": "X-Forwarded-User"})
    user = {"X-Forwarded-User": "ann"}
    with service:
        assert service.request("/api/v1/help", headers={}).status == 401
        assert service.request("/api/v1/help", headers=user).status == 200
        assert service.request("/api/v1/pause", {}, user).status == 401
        set_http(regbot, login_proxy={"user_header": "X-Forwarded-User", "addresses": ["192.0.2.0/24"]})
        assert service.reload()
        assert service.request("/api/v1/help", headers=user).status == 401


def test_the_chat_listener_serves_chat_alone(regbot, service):
    set_http(regbot, chat_listen="127.0.0.1:0")
    with service:
        public, body = service.address("taking chat commands"), service.chat.form("help")
        assert service.request("/chat/slack", body, slack_headers(body), base=public).status == 200
        for path in "/", "/metrics", "/api/v1/help", "/chat/../api/v1/help":
            assert service.request(path, headers=bearer("write"), base=public).status == 404


def make_certificate(folder):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=regbot", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem",
                    "-out", "certificate.pem"], cwd=folder, check=True, capture_output=True)
    return ssl.create_default_context(cafile=folder / "certificate.pem")


def test_tls_and_a_renewed_certificate(regbot, service):
    set_http(regbot, tls={"certificate_file": "certificate.pem", "key_file": "key.pem"})
    service.tls = make_certificate(regbot.folder)
    with service:
        address = service.address()
        assert address.startswith("https://") and service.get("/healthz")["ready"]
        old_key = (regbot.folder / "key.pem").read_text()
        service.tls = make_certificate(regbot.folder)
        assert service.reload()
        assert service.address() == address and service.get("/healthz")["ready"]

        regbot.write("key.pem", old_key)
        assert not service.reload()
        assert "matching pair" in service.log and service.get("/healthz")["ready"]


def test_oversized_and_misdirected_requests_are_refused(service):
    with service:
        assert service.request("/chat/slack", b"", {"Content-Length": str(1 << 30)}).status == 413
        assert service.request("/chat/slack", iter([b"x" * 100_000] * 3)).status == 413
        assert service.request("/metrics", b"").status == 405
        assert service.request("/api/v1/help", method="DELETE").headers["Allow"] == "GET, HEAD, POST"
        assert service.request("/healthz", method="HEAD").status == 200
