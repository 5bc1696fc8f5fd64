"""A stand-in for Jenkins's JSON API. Like the real one, it gives only the fields that `tree` names."""

import re
from typing import Any
from urllib.parse import quote

from ci_server import CiServer, Reply, json_reply

Tree = dict[str, tuple["Tree", slice]]
FIELD = re.compile(r"(\w+)(\[)?")
RANGE = re.compile(r"(?:\{(\d*),(\d*)\})?,?")


def parse_tree(text: str, at: int = 0) -> tuple[Tree, int]:
    tree: Tree = {}
    while name := FIELD.match(text, at):
        children, at = parse_tree(text, name.end()) if name[2] else ({}, name.end())
        span = RANGE.match(text, at)
        assert span
        tree[name[1]] = children, slice(int(span[1] or 0), int(span[2]) if span[2] else None)
        at = span.end()
    return tree, at + 1


def prune(value: Any, tree: Tree, span: slice = slice(None)) -> Any:
    if isinstance(value, list):
        return [prune(item, tree) for item in value[span]]
    if isinstance(value, dict):
        return {key: prune(item, *tree.get(key, ({}, slice(None))))
                for key, item in value.items() if key in tree or key == "_class"}
    return value


class JenkinsServer(CiServer):
    """`pages` holds each URL's JSON, or its bytes, under the unescaped parts of its path. With a
    `resource_root`, artifacts are redirected there."""

    def __init__(self) -> None:
        super().__init__()
        self.pages: dict[tuple[str, ...], Any] = {(): {"jobs": []}}
        self.resource_root: str | None = None

    def item(self, name: str, kind: str) -> tuple[str, ...]:
        """Create a folder (whose kind is "jobs") or a job ("builds"), with the folders above it."""
        folder, _, own_name = name.rpartition("/")
        parent = self.item(folder, "jobs") if folder else ()
        path = (*parent, "job", own_name)
        if path not in self.pages:
            self.pages[path] = {"name": own_name, "url": "http://jenkins.invalid/", kind: []}
            self.pages[parent]["jobs"].append(self.pages[path])
        return path

    def build(self, job: str, build: dict[str, Any], *, configuration: str | None = None, console: str = "Started\n",
              report: Any = None, artifacts: dict[str, str] | None = None) -> dict[str, Any]:
        """Add a build of a job, or of one of its matrix configurations, and return it for later changes."""
        path = self.item(job, "builds")
        if configuration is None:
            self.pages[path]["builds"].append(build)
        path += (configuration, str(build["number"])) if configuration else (str(build["number"]),)
        self.pages |= {path: build, (*path, "consoleText"): console.encode(), (*path, "testReport"): report}
        for name, text in (artifacts or {}).items():
            build.setdefault("artifacts", []).append({"relativePath": name})
            self.pages[(*path, "artifact", *name.split("/"))] = text.encode()
        return build

    def answer(self, parts: list[str], query: dict[str, str], encodings: str) -> Reply | None:
        if self.resource_root and "artifact" in parts and parts[0] != "static-files":
            location = "/".join([self.resource_root, "static-files", *map(quote, parts)])
            return Reply(b"Found", 302, {"Location": location})
        if parts[-2:] != ["api", "json"]:
            body = self.pages.get(tuple(parts[1:] if parts[:1] == ["static-files"] else parts))
            return Reply(body) if isinstance(body, bytes) else None
        page = self.pages.get(tuple(parts[:-2]))
        if page is None:
            return None
        if "builds" in page:
            builds = sorted(page["builds"], key=lambda build: -build["number"])
            page = page | {"builds": builds[:100], "allBuilds": builds}
        return json_reply(prune(page, parse_tree(query["tree"])[0]))
