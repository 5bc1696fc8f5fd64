"""The ready steps of deploy/examples, run by a shell against the service."""

import re
import shutil
import subprocess
import sys

import pytest
import yaml
from chat import Chat
from program import ENVIRONMENT, ROOT
from service import TOKENS, Service, configure_service

EXAMPLES = ROOT / "deploy" / "examples"
pytestmark = pytest.mark.skipif(not shutil.which("jq"), reason="jq is absent")


def github(number, pull):
    steps = yaml.safe_load((EXAMPLES / "github-actions.yaml").read_text())["jobs"]["tests"]["steps"]
    script = f"set -eo pipefail\nSTATUS=0\n(\n{steps[1]['run']}) || STATUS=1\n{steps[2]['run']}"
    return script, {"GITHUB_SERVER_URL": "https://git.example.com", "GITHUB_REPOSITORY": "acme/shop",
                    "GITHUB_JOB": "tests", "GITHUB_RUN_ID": number, "GITHUB_RUN_ATTEMPT": "1", "BRANCH": "main",
                    "GITHUB_STEP_SUMMARY": "summary.md", "COMMIT": number * 40, "PULL_REQUEST": pull}


def gitlab(number, pull):
    lines = yaml.safe_load((EXAMPLES / "gitlab-ci.yaml").read_text())["tests"]["script"]
    return "\n".join(["set -e", *lines]), {
        "CI_JOB_NAME": "tests", "CI_JOB_ID": number, "CI_PROJECT_URL": "https://git.example.com/acme/shop",
        "CI_COMMIT_SHA": number * 40, "CI_MERGE_REQUEST_IID": pull,
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME" if pull else "CI_COMMIT_BRANCH": "main"}


def jenkins(number, pull):
    test, ask = re.findall(r"'''(.*?)'''", (EXAMPLES / "Jenkinsfile").read_text(), re.DOTALL)
    branch = f"PR-{pull}" if pull else "main"
    return f"({test})\nSTATUS=$?\n{ask}", {
        "JOB_NAME": f"shop/{branch}", "BUILD_TAG": f"jenkins-shop-{branch}-{number}", "BRANCH_NAME": branch,
        "GIT_URL": "https://git.example.com/acme/shop.git", "GIT_COMMIT": number * 40, "CHANGE_ID": pull,
        "CHANGE_TARGET": "main" if pull else ""}


@pytest.mark.parametrize("system", [github, gitlab, jenkins])
def test_a_pull_request_fails_only_for_its_own_failures(regbot, system):
    checkout = regbot.folder / "shop"
    regbot.write("shop/test_old.py", "def test_tax():\n    raise LookupError('no tax rate is known for Svalbard')\n")
    regbot.write("shop/ci/ask-regbot.sh", (EXAMPLES / "ask-regbot.sh").read_text()).chmod(0o755)
    regbot.write("bin/python3", f'#!/bin/sh\nexec {sys.executable} "$@"\n').chmod(0o755)

    def build(number, pull="", token=TOKENS["push"]):
        script, variables = system(number, pull)
        variables |= {"REGBOT_URL": service.address(), "REGBOT_TOKEN": token,
                      "PATH": f"{regbot.folder}/bin:{ENVIRONMENT['PATH']}"}
        done = subprocess.run(["bash", "-c", script], cwd=checkout, env=ENVIRONMENT | variables, capture_output=True)
        return done.returncode, (checkout / "regbot.md").read_text().partition("\n")[0]

    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            assert build("1") == (1, "### 1 failure, and it is new")
            assert build("2") == (1, "### No new failure")
            assert build("3", "42") == (0, "### No new failure")
            assert build("4", "42", token="") == (1, "")
            regbot.write("shop/test_new.py", "def test_cart():\n    raise TypeError('a coupon is no product')\n")
            assert build("5", "42") == (1, "### 1 of 2 failures is new")

            latest = service.get("/api/v1/runs")[0]
            assert (latest["payload"], latest["branch"], latest["pull_request"]) == ("5" * 40, "main", 42)
            assert service.get(f"/api/v1/check?run={latest['name']}")["markdown"] \
                == (checkout / "regbot.md").read_text()
            assert service.request(f"/api/v1/check?run={checkout}/results").status == 404


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is absent")
def test_actionlint_accepts_the_workflow():
    subprocess.run(["actionlint", EXAMPLES / "github-actions.yaml"], check=True)
