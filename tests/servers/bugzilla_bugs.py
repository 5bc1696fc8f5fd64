"""The stand-in Bugzilla's bugs, and the rules for changing them. A bug is kept in the shape of an export."""

import copy
import re
from collections.abc import Callable

from bugzilla_site import DEVELOPER, PRODUCT, Json, Refusal, Site

MAX_COMMENT = 65535
CREATE_FIELDS = {"product", "component", "version", "summary", "description", "op_sys", "platform", "alias", "keywords",
                 "severity", "priority", "status", "assigned_to", "groups", "depends_on", "api_key"}
TRACKED = ["product", "component", "assigned_to", "status", "resolution", "dupe_of", "whiteboard", "summary",
           "keywords", "groups", "cc", "depends_on", "see_also", "flagtypes.name", "qa_contact"]


def server_crash() -> Refusal:
    return Refusal(200, 100500, "Can't use that as a HASH ref")


def tracked_value(bug: Json, name: str) -> Json:
    if name == "flagtypes.name":
        return [f"{flag['name']}{flag['status']}({flag['requestee']})" for flag in bug["flags"]]
    return bug[name] or ([] if isinstance(bug[name], list) else "")


def differences(old: Json, new: Json) -> Json:
    changes = {}
    for name in TRACKED:
        before, after = tracked_value(old, name), tracked_value(new, name)
        if isinstance(before, list):
            before, after = (", ".join(sorted(str(item) for item in some if item not in others))
                             for some, others in [(before, after), (after, before)])
        if before != after:
            changes[name] = {"removed": str(before), "added": str(after)}
    return changes


class Bugs:
    def __init__(self, site: Site, clock: Callable[[], str]) -> None:
        self.site, self.clock = site, clock
        self.all: dict[int, Json] = {}
        self.comment_ids = self.flag_ids = 0

    def load(self, fields: Json) -> Json:
        """Put a bug in as it is, whatever the rules say."""
        now = self.clock()
        bug = {"id": max(self.all, default=0) + 1, "summary": "", "product": PRODUCT, "component": "Unknown",
               "version": "4.6", "status": self.site.flavour.initial, "resolution": "", "dupe_of": None,
               "creator": DEVELOPER, "creation_time": now, "last_change_time": now, "whiteboard": "", "url": "",
               "severity": "enhancement",
               "target_milestone": "---", "qa_contact": "qa@example.com", "op_sys": "All", "platform": "All",
               **{name: [] for name in ["alias", "keywords", "groups", "flags", "cc", "depends_on", "blocks",
                                        "see_also", "comments", "history"]}} | copy.deepcopy(fields)
        bug.setdefault("assigned_to", self.site.components.get(bug["component"], DEVELOPER))
        self.comment_ids = max([self.comment_ids, *(comment["id"] for comment in bug["comments"])])
        self.all[bug["id"]] = bug
        return bug

    def is_visible(self, bug: Json, user: str | None) -> bool:
        return not bug["groups"] or user in self.site.insiders or user == bug["creator"]

    def find(self, name: Json, user: str | None) -> Json:
        if not str(name).isdigit():
            aliased = [bug["id"] for bug in self.all.values() if name in bug["alias"]]
            if not aliased:
                raise Refusal(400, 100, f"'{name}' is not a valid bug number nor an alias to a bug.")
            name = aliased[0]
        if int(name) not in self.all:
            raise Refusal(404, 101, f"Bug #{name} does not exist.")
        if not self.is_visible(self.all[int(name)], user):
            raise Refusal(401, 102, f"You are not authorized to access bug #{name}.")
        return self.all[int(name)]

    def create(self, body: Json, user: str) -> int:
        allowed = CREATE_FIELDS | ({"type"} if self.site.name == "mozilla" else set())
        for name in sorted(set(body) - allowed):
            raise Refusal(400, 53, f"{name} is not a valid parameter.")
        for name in ["product", "component", "summary", "version", "op_sys", *({"type"} & allowed)]:
            if not body.get(name):
                raise Refusal(400, 107 if name == "summary" else 50, f"You must select a {name}.")
        if len(body["summary"]) > 255:
            raise Refusal(400, 104, "The summary is too long.")
        aliases = [body["alias"]] if isinstance(body.get("alias"), str) else body.get("alias", [])
        for bug in self.all.values():
            if set(aliases) & set(bug["alias"]):
                raise Refusal(400, 103, f"Bug {bug['id']} has already taken the alias.")
        text = self.checked_text(body.get("description", ""))
        bug = self.load({name: value for name, value in body.items() if name not in ("description", "api_key")} | {
            "component": self.site.spelled("component", body["component"], self.site.components), "creator": user,
            "version": self.site.spelled("version", body["version"], self.site.versions), "alias": aliases,
            "keywords": sorted(map(self.site.keyword, body.get("keywords", [])))})
        self.append_comment(bug, text, user)
        return bug["id"]

    @staticmethod
    def checked_text(text: str) -> str:
        text = re.sub("\r\n?", "\n", text).rstrip()
        if len(text) > MAX_COMMENT:
            raise Refusal(400, 114, f"Comments cannot be longer than {MAX_COMMENT} characters.")
        return text

    def append_comment(self, bug: Json, text: str, user: str, private: bool = False) -> int:
        if private and user not in self.site.insiders:
            raise Refusal(401, 113, "You are not allowed to mark comments as private.")
        self.comment_ids += 1
        now = bug["last_change_time"] = self.clock()
        bug["comments"].append({"id": self.comment_ids, "bug_id": bug["id"], "count": len(bug["comments"]),
                                "text": text, "creator": user, "creation_time": now, "time": now, "tags": [],
                                "is_private": private, "attachment_id": None})
        return self.comment_ids

    def renders_markdown(self, text: str) -> bool:
        """Mozilla's server pays no heed to `is_markdown`, only to the comment's first line."""
        return self.site.name == "mozilla" and not re.match(r"\s*#\[markdown\(off\)]\n", text)

    def update(self, old: Json, body: Json, user: str) -> Json:
        """All of it or nothing. Unknown members are ignored."""
        bug, comment = copy.deepcopy(old), body.get("comment", {})
        if not all(isinstance(body.get(name, {}), dict) for name in ["comment", "keywords", "depends_on", "see_also"]):
            raise server_crash()
        text = self.checked_text(comment.get("body", ""))
        self.set_fields(bug, body, user)
        self.set_status(bug, body, user)
        for change in body.get("flags", []):
            self.set_flag(bug, change, user)

        changes = differences(old, bug)
        if bug["dupe_of"] and "dupe_of" in changes:
            text = f"{text}\n\n*** This bug has been marked as a duplicate of bug {bug['dupe_of']} ***".lstrip()
        if text:
            self.append_comment(bug, text, user, comment.get("is_private", False))
        self.all[bug["id"]] = bug
        self.record(bug, changes, user)
        self.tell_other_ends(bug, changes, user)
        return {"id": bug["id"], "alias": bug["alias"], "changes": changes, "last_change_time": bug["last_change_time"]}

    def set_fields(self, bug: Json, body: Json, user: str) -> None:
        bug.update({name: body[name] for name in ["whiteboard", "summary", "assigned_to", "product"] if name in body})
        if "component" in body:
            bug["component"] = self.site.spelled("component", body["component"], self.site.components)
        bug["qa_contact"] = "qa@example.com" if body.get("reset_qa_contact") else body.get("qa_contact",
                                                                                           bug["qa_contact"])
        if body.get("reset_assigned_to"):
            bug["assigned_to"] = self.site.components[bug["component"]]
        if "keywords" in body and user in self.site.may_not_edit:
            raise Refusal(401, 115, "Only a user with the required permissions may change that field.")
        for url in body.get("see_also", {}).get("add", []):
            if not re.search(r"/(pull|issues|browse)/|show_bug\.cgi", url):
                raise Refusal(400, 112, f"{url} is not a valid URL to a bug.")
        for name, spell in [("keywords", self.site.keyword), ("groups", str), ("see_also", str), ("depends_on", int)]:
            added, removed = ({spell(item) for item in body.get(name, {}).get(verb, [])} for verb in ["add", "remove"])
            bug[name] = sorted((set(bug[name]) | added) - removed)

    def set_status(self, bug: Json, body: Json, user: str) -> None:
        flavour = self.site.flavour
        if body.get("dupe_of"):
            original = self.find(body["dupe_of"], user)
            bug.update(dupe_of=original["id"], status=flavour.closed[0], resolution="DUPLICATE")
            while original["id"] != bug["id"] and original["dupe_of"]:
                original = self.all[original["dupe_of"]]
            if original["id"] == bug["id"]:
                raise Refusal(400, 118, "That would create a duplicate loop.")
        elif "status" in body:
            status = self.site.spelled("status", body["status"], flavour.workflow)
            if status != bug["status"] and status not in flavour.workflow.get(bug["status"], [status]):
                raise Refusal(400, 123, f"You are not allowed to change the status from {bug['status']} to {status}.")
            resolution = body.get("resolution", bug["resolution"]) if status in flavour.closed else ""
            if status in flavour.closed and not resolution:
                raise Refusal(400, 121, "A valid resolution is required.")
            resolution = resolution and self.site.spelled("resolution", resolution, flavour.resolutions)
            bug.update(status=status, resolution=resolution,
                       dupe_of=bug["dupe_of"] if resolution == "DUPLICATE" else None)

    def set_flag(self, bug: Json, change: Json, user: str) -> None:
        key = "id" if "id" in change else "name"
        found = [] if change.get("new") else [flag for flag in bug["flags"] if flag[key] == change[key]]
        if not found and (change.get("name") != "needinfo" or not self.site.has_needinfo):
            raise Refusal(404, 51, f"There is no flag with the {key} '{change[key]}'.")
        if len(found) > 1:
            raise Refusal(400, 132, "The flag has been set multiple times.")
        if change["status"] == "X":
            bug["flags"] = [flag for flag in bug["flags"] if flag not in found]
            return
        if "@" not in change["requestee"]:
            raise Refusal(404, 51, f"There is no user named '{change['requestee']}'.")
        if not found:
            self.flag_ids += 1
            found = [{"id": self.flag_ids, "name": "needinfo", "type_id": 1, "creation_date": self.clock()}]
            bug["flags"] += found
        found[0].update(status=change["status"], requestee=change["requestee"], setter=user,
                        modification_date=self.clock())
        bug["cc"] = sorted({*bug["cc"], change["requestee"]})

    def record(self, bug: Json, changes: Json, user: str) -> None:
        if not changes:
            return
        now = bug["last_change_time"] = self.clock()
        logged = [{"field_name": name, **change} for name, change in changes.items() if name != "dupe_of"]
        bug["history"].append({"when": now, "who": user, "changes": logged})

    def tell_other_ends(self, bug: Json, changes: Json, user: str) -> None:
        if bug["dupe_of"] and "dupe_of" in changes:
            notice = f"*** Bug {bug['id']} has been marked as a duplicate of this bug. ***"
            self.append_comment(self.all[bug["dupe_of"]], notice, user)
        for other in (self.all[number] for number in bug["depends_on"] if number in self.all):
            if bug["id"] not in other["blocks"]:
                other["blocks"].append(bug["id"])
                other["last_change_time"] = self.clock()
