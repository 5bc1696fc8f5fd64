"""The stand-in Bugzilla's REST routes."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import parse_qs, urlsplit

from bugzilla_bugs import Bugs
from bugzilla_site import PRODUCT, Json, Refusal


@dataclass
class Request:
    method: str
    target: str
    headers: dict[str, str]  # names in lower case
    body: bytes

    def __post_init__(self) -> None:
        self.path, self.query = urlsplit(self.target).path, parse_qs(urlsplit(self.target).query)
        self.is_write = self.method != "GET"

    def get(self, name: str, default: str = "") -> str:
        return self.query.get(name, [default])[0]

    def json(self) -> Json:
        try:
            return json.loads(self.body or "{}")
        except ValueError:
            raise Refusal(400, 32000, "Could not parse the 'params' argument as valid JSON.")


def only(item: Json, fields: list[str]) -> Json:
    """Applies include_fields, which can name members of members."""
    if isinstance(item, list):
        return [only(element, fields) for element in item]
    inner = {name: [field.split(".", 1)[1] for field in fields if field.startswith(name + ".")] for name in item}
    return {name: only(value, inner[name]) if inner[name] else value for name, value in item.items()
            if not fields or name in fields or inner[name]}


def moment(text: str) -> datetime:
    return datetime.fromisoformat(text)


class Call:
    """One request, answered by the first route that fits."""

    def __init__(self, bugs: Bugs, request: Request) -> None:
        self.bugs, self.site, self.request = bugs, bugs.site, request
        self.fields = [name for name in request.get("include_fields").split(",") if name]
        self.user: str | None = None

    def answer(self) -> tuple[int, Json]:
        routes = [("GET /version", lambda: {"version": "5.2+"}), ("GET /time", lambda: {"db_time": self.bugs.clock()}),
                  ("GET /valid_login", self.valid_login),
                  ("GET /user", self.whoami), ("GET /product", self.products), (r"GET /field/bug/(\w+)", self.field),
                  ("GET /bug", self.search), ("POST /bug", self.create), (r"GET /bug/comment/(\d+)", self.comment),
                  (r"PUT /bug/comment/(\d+)/tags", self.tag), (r"GET /bug/([^/]+)", self.bug),
                  (r"PUT /bug/([^/]+)", self.update), (r"GET /bug/([^/]+)/comment", self.comments),
                  (r"POST /bug/([^/]+)/comment", self.add_comment), (r"GET /bug/([^/]+)/history", self.history)]
        if self.site.name == "mozilla":
            routes.append(("GET /whoami", self.whoami))
        try:
            self.log_in()
            for pattern, route in routes:
                if found := re.fullmatch(pattern, f"{self.request.method} {self.request.path.removeprefix('/rest')}"):
                    return 201 if route == self.add_comment else 200, route(*found.groups())
            raise Refusal(404, 32614, "A REST API resource was not found.")
        except Refusal as refusal:
            return refusal.status, refusal.body

    def log_in(self) -> None:
        request = self.request
        in_parameters = request.get("api_key") or request.json().get("api_key")
        key = {"query": in_parameters, "header": request.headers.get("x-bugzilla-api-key") or in_parameters,
               "bearer": request.headers.get("authorization", "").removeprefix("Bearer ")}[self.site.flavour.auth]
        if in_parameters and self.site.name == "redhat":
            raise Refusal(400, 32000, "Send the key in the Authorization header.")
        if key and key not in self.site.keys:
            raise Refusal(400, 306, "The API key you specified is invalid.")
        self.user = self.site.keys.get(key)
        if request.is_write and self.user is None:
            raise Refusal(401, 410, "You must log in before using this part of Bugzilla.")

    def valid_login(self) -> Json:
        is_valid = self.user == self.request.get("login")
        return is_valid if self.site.name == "mozilla" else {"result": is_valid}

    def whoami(self) -> Json:
        if self.user is None:
            raise Refusal(401, 505 if "ids" in self.request.query else 410, "You are not logged in.")
        return {"name": self.user}

    def products(self) -> Json:
        return {"products": only([self.site.product()] * (PRODUCT in self.request.query.get("names", [])), self.fields)}

    def field(self, name: str) -> Json:
        return {"fields": [{"name": name, "values": self.site.field_values(name)}]}

    def shown(self, bug: Json) -> Json:
        fields = {name: value for name, value in bug.items() if name not in ("comments", "history")}
        fields["is_open"] = bug["status"] not in self.site.flavour.closed and not bug["resolution"]
        for name in self.site.flavour.array_fields:
            value = fields.get(name, "---")
            fields[name] = value if isinstance(value, list) else [value]
        return only(fields, self.fields)

    def matches(self, bug: Json) -> bool:
        request = self.request
        keywords = [name in bug["keywords"] for name in request.get("keywords").split(",") if name]
        return (self.bugs.is_visible(bug, self.user)
                and bug["product"] in request.query.get("product", [bug["product"]])
                and str(bug["id"]) in request.get("id", str(bug["id"])).split(",")
                and (bug["resolution"] or "---") in request.query.get("resolution", [bug["resolution"] or "---"])
                and moment(bug["last_change_time"]) >= moment(request.get("last_change_time", "1970-01-01T00:00:00Z"))
                and (request.get("f1") != "bug_id" or bug["id"] > int(request.get("v1")))
                and (any if request.get("keywords_type") == "anywords" else all)(keywords))

    def search(self) -> Json:
        found = [bug for _, bug in sorted(self.bugs.all.items()) if self.matches(bug)]
        limit = int(self.request.get("limit", str(self.site.flavour.default_page)))
        offset = int(self.request.get("offset", "0")) if limit else 0
        page = found[offset:][:min(limit or self.site.max_page, self.site.max_page)]
        total = {"total_matches": len(found)} if self.site.name == "redhat" else {}
        return {"bugs": [self.shown(bug) for bug in page], **total}

    def bug(self, name: str) -> Json:
        if self.user is None:
            self.site.count_anonymous("get_bug")
        return {"bugs": [self.shown(self.bugs.find(name, self.user))], "faults": []}

    def named(self, name: str) -> list[Json]:
        return [self.bugs.find(each, self.user) for each in [name, *self.request.query.get("ids", [])]]

    def is_new(self, when: str) -> bool:
        return moment(when) > moment(self.request.get("new_since", "1970-01-01T00:00:00Z"))

    def comments(self, name: str) -> Json:
        if self.user is None:
            self.site.count_anonymous("get_comments")

        def readable(comment: Json) -> bool:
            return (not comment["is_private"] or self.user in self.site.insiders) and \
                self.is_new(comment["creation_time"])
        return {"comments": {}, "bugs": {str(bug["id"]): {"comments": only(list(filter(readable, bug["comments"])),
                                                                           self.fields)} for bug in self.named(name)}}

    def find_comment(self, number: str) -> Json:
        return next(each for bug in self.bugs.all.values() for each in bug["comments"] if each["id"] == int(number))

    def comment(self, number: str) -> Json:
        return {"bugs": {}, "comments": {number: only(self.find_comment(number), self.fields)}}

    def tag(self, number: str) -> Json:
        tags = self.find_comment(number)["tags"]
        tags += self.request.json()["add"]
        return tags

    def history(self, name: str) -> Json:
        return {"bugs": [{"id": bug["id"], "alias": bug["alias"],
                          "history": [entry for entry in bug["history"] if self.is_new(entry["when"])]}
                         for bug in self.named(name)]}

    def create(self) -> Json:
        return {"id": self.bugs.create(self.request.json(), self.user)}

    def update(self, name: str) -> Json:
        return {"bugs": [self.bugs.update(self.bugs.find(name, self.user), self.request.json(), self.user)]}

    def add_comment(self, name: str) -> Json:
        body, bug = self.request.json(), self.bugs.find(name, self.user)
        text = self.bugs.checked_text(body.get("comment", ""))
        if not text:
            raise Refusal(400, 50, "The comment is missing.")
        return {"id": self.bugs.append_comment(bug, text, self.user, body.get("is_private", False))}
