"""What a stand-in Bugzilla offers: its accounts, product and workflow, and how its three flavours differ."""

import time
from dataclasses import dataclass, field
from typing import Any

Json = Any
PRODUCT = "OpenShift Container Platform"
BOT, DEVELOPER = "regbot@example.com", "dev@example.com"
COMPONENTS = {"Etcd": "etcd", "Image Registry": "registry", "kube-apiserver": "apiserver",
              "Machine Config Operator": "mco", "Management Console": "console", "Monitoring": "monitoring",
              "Networking": "networking", "Node": "node", "Unknown": "triage"}
KEYWORDS = ["ImpactStatementProposed", "ImpactStatementRequested", "Regression", "UpdateRecommendationsBlocked",
            "UpgradeBlocker", "Upgrades"]
RED_HAT_STATUSES = ["NEW", "ASSIGNED", "POST", "MODIFIED", "ON_DEV", "ON_QA", "VERIFIED", "RELEASE_PENDING", "CLOSED"]


class Refusal(Exception):
    def __init__(self, status: int, code: int, message: str) -> None:
        self.status = status
        self.body = {"error": True, "code": code, "message": message}


@dataclass
class Flavour:
    auth: str
    workflow: dict[str | None, list[str]]
    closed: list[str]
    resolutions: list[str]
    initial: str
    default_page: int = 10000
    max_page: int = 10000
    array_fields: list[str] = field(default_factory=list)


FLAVOURS = {
    "stock": Flavour("query", {
        None: ["UNCONFIRMED", "CONFIRMED", "IN_PROGRESS"], "UNCONFIRMED": ["CONFIRMED", "IN_PROGRESS", "RESOLVED"],
        "CONFIRMED": ["IN_PROGRESS", "RESOLVED"], "IN_PROGRESS": ["CONFIRMED", "RESOLVED"],
        "RESOLVED": ["UNCONFIRMED", "CONFIRMED", "VERIFIED"], "VERIFIED": ["UNCONFIRMED", "CONFIRMED"]},
        ["RESOLVED", "VERIFIED"], ["FIXED", "INVALID", "WONTFIX", "DUPLICATE", "WORKSFORME"], "CONFIRMED"),
    "redhat": Flavour("bearer", {
        None: ["NEW"], **{name: [other for other in RED_HAT_STATUSES if other != name] for name in RED_HAT_STATUSES}},
        ["CLOSED"], ["ERRATA", "CURRENTRELEASE", "NOTABUG", "WONTFIX", "DUPLICATE", "INSUFFICIENT_DATA"], "NEW",
        default_page=20, max_page=1000, array_fields=["component", "version", "target_release"]),
    "mozilla": Flavour("header", {
        None: ["UNCONFIRMED", "NEW"], "UNCONFIRMED": ["NEW", "ASSIGNED", "RESOLVED"], "NEW": ["ASSIGNED", "RESOLVED"],
        "ASSIGNED": ["NEW", "RESOLVED"], "REOPENED": ["NEW", "ASSIGNED", "RESOLVED"],
        "RESOLVED": ["UNCONFIRMED", "REOPENED", "VERIFIED"], "VERIFIED": ["UNCONFIRMED", "REOPENED", "RESOLVED"]},
        ["RESOLVED", "VERIFIED"], ["FIXED", "INVALID", "WONTFIX", "DUPLICATE", "INCOMPLETE"], "NEW"),
}


class Site:
    """Tests may change any attribute while the server runs."""

    def __init__(self, flavour: str) -> None:
        self.name, self.flavour = flavour, FLAVOURS[flavour]
        self.max_page = self.flavour.max_page
        self.components = {name: f"{owner}@example.com" for name, owner in COMPONENTS.items()}
        self.keywords = list(KEYWORDS)
        self.versions = ["4.5", "4.6", "4.8", "4.9", "4.10"]
        self.has_needinfo = True
        self.keys = {"bot-secret-key": BOT, "developer-secret-key": DEVELOPER}
        self.insiders = {DEVELOPER}  # who sees restricted bugs and private comments
        self.may_not_edit: set[str] = set()
        self.rate_limit = (75, 60.0)  # Mozilla's: anonymous reads of one kind, and in how many seconds
        self.anonymous_reads: dict[str, list[float]] = {}
        self.blocked = False  # the real block ends after an hour without any request

    def count_anonymous(self, kind: str) -> None:
        times, (most, seconds) = self.anonymous_reads.setdefault(kind, []), self.rate_limit
        times.append(time.monotonic())
        if self.name == "mozilla" and sum(times[-1] - each <= seconds for each in times) > most:
            self.blocked = True
            raise Refusal(400, 32000, "You have exceeded the rate limit.")

    def keyword(self, name: str) -> str:
        return self.spelled("keyword", name, self.keywords)

    @staticmethod
    def spelled(noun: str, name: str, names: Json) -> str:
        for known in names:
            if known is not None and known.lower() == name.lower():
                return known
        raise Refusal(404, 51, f"There is no {noun} named '{name}'.")

    def product(self) -> Json:
        flags = [{"id": 1, "name": "needinfo", "is_active": True}] if self.has_needinfo else []
        return {"id": 2, "name": PRODUCT, "versions": [{"name": name, "is_active": True} for name in self.versions],
                "components": [{"name": name, "is_active": True, "default_assigned_to": owner,
                                "default_qa_contact": "qa@example.com", "flag_types": {"bug": flags, "attachment": []}}
                               for name, owner in self.components.items()]}

    def field_values(self, name: str) -> list[Json]:
        if name == "bug_status":
            return [{"name": status, "is_open": status not in self.flavour.closed,
                     "can_change_to": [{"name": other, "comment_required": False} for other in following]}
                    for status, following in self.flavour.workflow.items()]
        values = {"keywords": self.keywords, "resolution": ["", *self.flavour.resolutions],
                  "bug_severity": ["high", "medium"] if self.name == "redhat" else ["normal", "enhancement"]}
        if self.name == "mozilla":
            values["bug_type"] = ["defect", "enhancement", "task"]
        return [{"name": value} for value in values[self.spelled("field", name, values)]]
