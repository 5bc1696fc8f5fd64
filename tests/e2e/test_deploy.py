"""The files of deploy/ agree with the program and with the tools that read them."""

import os
import re
import shutil
import subprocess
from fnmatch import fnmatch

import pytest
import yaml

from chat import Chat
from program import ENVIRONMENT, PROGRAM, ROOT
from service import Service, configure_service

DEPLOY = ROOT / "deploy"


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is absent")


def load(name):
    return yaml.safe_load((DEPLOY / name).read_text())


@pytest.mark.parametrize("name", ["examples/openshift.yaml", "examples/jenkins.yaml", "kubernetes/regbot.yaml"])
def test_a_sample_configuration_loads(regbot, name):
    sample = load(name)
    regbot.configure(**sample | {"state_dir": "state"})
    status = regbot.json("status")
    assert not status["live"] and sample["ci"][0]["name"] in [source["name"] for source in status["sources"]]


@needs("systemd-analyze")
def test_systemd_accepts_the_unit(regbot):
    text = (DEPLOY / "systemd/regbot.service").read_text()
    unit = regbot.write("regbot.service", text.replace("ExecStart=regbot", f"ExecStart={PROGRAM}"))
    done = subprocess.run(["systemd-analyze", "verify", "--man=no", unit], capture_output=True, text=True)
    assert done.returncode == 0 and "regbot.service" not in done.stderr, done.stderr


def make(*args):
    """Packages the program under test as it is, without building it."""
    build = os.path.relpath(os.path.dirname(PROGRAM), ROOT)
    subprocess.run(["make", "-s", "-C", ROOT, f"BUILD={build}", "-o", f"{build}/regbot", *args], check=True,
                   env=ENVIRONMENT | {"MAKEFLAGS": "", "MAKE": f"make BUILD={build} -o {build}/regbot"})


def test_the_installed_unit_starts_the_installed_program(tmp_path):
    make("install", f"DESTDIR={tmp_path}", "PREFIX=/opt/ci")
    unit = (tmp_path / "opt/ci/lib/systemd/system/regbot.service").read_text()
    assert "\nExecStart=/opt/ci/bin/regbot " in unit and (tmp_path / "opt/ci/bin/regbot").exists()
    assert (tmp_path / "opt/ci/share/doc/regbot/CHANGELOG.md").exists()


@needs("lintian")
@pytest.mark.skipif(PROGRAM != str(ROOT / "build/regbot"), reason="only the plain build is packaged")
def test_the_package_passes_lintian_and_creates_the_units_account(regbot):
    make("deb", f"DEB_DIR={regbot.folder}")
    [package] = regbot.folder.glob("*.deb")
    subprocess.run(["lintian", "--fail-on", "error,warning", package], check=True)

    log = regbot.folder / "calls"
    for name, status in [("getent", 2), ("adduser", 0), ("systemctl", 0), ("deb-systemd-invoke", 0)]:
        regbot.write(f"tools/{name}", f'#!/bin/sh\necho {name} "$@" >> {log}\nexit {status}\n').chmod(0o755)
    subprocess.run([regbot.folder / "package/DEBIAN/postinst", "configure"], check=True,
                   env={"PATH": str(regbot.folder / "tools")})
    [account] = re.findall(r"^User=(.+)", (DEPLOY / "systemd/regbot.service").read_text(), re.MULTILINE)
    assert re.search(rf"^adduser .*--system .* {account}$", log.read_text(), re.MULTILINE)


def test_the_openshift_example_selects_jobs_by_their_present_names():
    [source] = load("examples/openshift.yaml")["ci"]
    assert fnmatch("periodic-ci-openshift-release-main-nightly-4.22-e2e-aws-ovn-serial", source["jobs"][0])


def test_the_pod_has_what_its_configuration_names():
    config, deployment = load("kubernetes/regbot.yaml"), load("kubernetes/deployment.yaml")
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    ports = {port["name"]: port["containerPort"] for port in container["ports"]}
    assert config["http"]["listen"] == f"0.0.0.0:{ports['http']}"
    assert config["http"]["chat_listen"] == f"0.0.0.0:{ports['chat']}"
    mounts = {mount["name"]: mount["mountPath"] for mount in container["volumeMounts"]}
    assert config["state_dir"] == mounts["state"]
    instructions = (DEPLOY / "kubernetes/kustomization.yaml").read_text()
    assert {f"{mounts['secrets']}/{name}" for name in re.findall(r"--from-file=(\S+)", instructions)} == set(
        re.findall(r"_file: ([^\s}]+)", (DEPLOY / "kubernetes/regbot.yaml").read_text()))
    [command] = load("slack/manifest.yaml")["features"]["slash_commands"]
    host = load("kubernetes/ingress.yaml")["spec"]["rules"][0]["host"]
    assert command["url"] == f"https://{host}/chat/{config['chat'][0]['name']}"


def test_the_alerts_use_metrics_that_exist(regbot):
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            offered = set(re.findall(r"# TYPE (\w+)", service.request("/metrics").text))
    used = set(re.findall(r"regbot_\w+", (DEPLOY / "prometheus/alerts.yaml").read_text()))
    assert used and used <= offered


@needs("promtool")
def test_the_alerts_fire_when_they_should(regbot):
    def case(alert, minutes, fires, series):
        return {"interval": "1m", "input_series": [{"series": name, "values": values} for name, values in series],
                "promql_expr_test": [{
                    "expr": f'count(ALERTS{{alertname="{alert}",alertstate="firing"}}) or vector(0)',
                    "eval_time": f"{minutes}m", "exp_samples": [{"labels": "{}", "value": int(fires)}]}]}

    due = [('regbot_outbox_actions{state="planned"}', "2x200"), ("regbot_outbox_paused", "0x200")]
    passes = [('regbot_task_passes_total{task="act"}', "0+1x200")]
    tests = [case("RegbotSourceStale", 40, True, [("regbot_source_stale", "1x60")]),
             case("RegbotSourceStale", 10, False, [("regbot_source_stale", "1x60")]),
             case("RegbotOutboxStuck", 150, True, [*due, ("regbot_live", "1x200")]),
             case("RegbotOutboxStuck", 150, False, [*due, ("regbot_live", "0x200")]),
             case("RegbotTaskFailing", 150, True, [*passes, ('regbot_task_failures_total{task="act"}', "0+1x200")]),
             case("RegbotTaskFailing", 150, False, [*passes, ('regbot_task_failures_total{task="act"}', "0+0.5x200")])]
    path = regbot.write("alerts_test.yaml", {"rule_files": [str(DEPLOY / "prometheus/alerts.yaml")], "tests": tests})
    subprocess.run(["promtool", "test", "rules", path], check=True)
