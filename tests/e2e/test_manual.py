"""The manual's links lead somewhere, and the program takes its examples of configuration."""

import re

import pytest
import yaml

from program import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [pytest.param(block, id=page.name) for page in PAGES
            for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)]


def anchors(page) -> set[str]:
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_its_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_of_configuration_loads(regbot, example):
    # The report's example names a chat that another page sets up.
    regbot.configure(chat=[{"name": "team", "type": "slack", "webhook_url_file": "hook"}])
    regbot.configure(**yaml.safe_load(example))
    regbot.run("status")
