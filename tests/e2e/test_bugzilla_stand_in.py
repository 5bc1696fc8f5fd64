"""The stand-in gives the answers that were recorded from a real Bugzilla 5.2."""

import json

from bugzilla import Bugzilla
from bugzilla_site import BOT, DEVELOPER, PRODUCT

# Wording, presentation and fields that regbot never reads.
IGNORED = {"message", "documentation", "update_token", "classification", "priority", "deadline",
           "remaining_time", "estimated_time", "actual_time", "is_confirmed", "is_cc_accessible",
           "is_creator_accessible", "assigned_to_detail", "creator_detail", "qa_contact_detail", "cc_detail",
           "sortkey", "sort_key", "visibility_values", "visibility_field", "value_field", "display_name", "type",
           "is_custom", "is_mandatory", "is_on_bug_entry"}
TIMES = {"time", "creation_time", "last_change_time", "creation_date", "modification_date", "when"}
# These follow updates that were not recorded, or a race, so only the shape of their answers can be compared.
SHAPE_ONLY = {"history", "history-comment-reverted-field"}


def comparable(value):
    if isinstance(value, list):
        return [comparable(item) for item in value]
    if not isinstance(value, dict):
        return value
    skipped = IGNORED | ({"id"} if "values" in value else set())
    return {key: "time" if key in TIMES else comparable(item) for key, item in value.items() if key not in skipped}


def shape(value):
    if isinstance(value, list):
        return shape(value[0]) if value else []
    return {key: shape(item) for key, item in value.items()} if isinstance(value, dict) else type(value)


def steps_between(tracker):
    """What happened on the recorded server just before the exchange of that name."""
    bugs, site = tracker.bugs, tracker.site

    def at(time):
        tracker.now = f"2026-12-25T{time}Z"

    def update(number, user=DEVELOPER, **body):
        bugs.update(bugs.all[number], body, user)

    def file_more():
        for number in range(2, 8):
            bugs.create({"product": PRODUCT, "component": "Unknown", "version": "4.9", "summary": "x", "op_sys": "All",
                         "description": "Seen in CI.", "alias": ["regbot-3f9a"] * (number == 7),
                         "groups": ["security"] * (number == 5)}, DEVELOPER if number == 5 else BOT)

    def comment_twice():
        at("11:39:55")
        bugs.append_comment(bugs.all[1], "private", DEVELOPER, private=True)
        bugs.append_comment(bugs.all[1], "Failed in 5 of 40 runs.", BOT)

    return {
        "version": lambda: at("11:39:29"),
        "create-alias-taken": file_more,
        "comment-add-repeated": lambda: at("11:39:50"),
        "comments-get": comment_twice,
        "comment-nul": lambda: bugs.append_comment(bugs.all[6], "another", BOT),
        "put-unknown-field-ignored": lambda: update(2, keywords={"add": ["ImpactStatementProposed", "Upgrades"],
                                                                 "remove": ["ImpactStatementRequested"]}),
        "put-stale-no-collision": lambda: update(4, whiteboard="human edit"),
        "needinfo-get": lambda: update(2, BOT, flags=[{"name": "needinfo", "status": "?", "new": True,
                                                       "requestee": "mco@example.com"}]),
        "dupe": lambda: (update(3, keywords={"add": ["Upgrades"]}), at("11:41:43")),
        "reopen-unknown-status": lambda: update(4, status="RESOLVED", resolution="FIXED"),
        "depends-on": lambda: at("11:42:09"),
        "put-permission-denied": lambda: site.may_not_edit.add(BOT),
        "search-capped": lambda: setattr(site, "max_page", 3),
        "maintenance-html": lambda: tracker.fail_once("maintenance", lambda request: True),
        "history-comment-reverted-field": lambda: (bugs.load({"id": 19}), update(19, whiteboard="changed")),
    }


def send(tracker, exchange):
    body = exchange["request_body"]
    if exchange["name"] == "comment-too-long":
        body = {"comment": "x" * 65536}
    text = body if isinstance(body, str) or body is None else json.dumps(body)
    return tracker.send(exchange["method"], exchange["path"], text and text.encode(),
                        exchange["request_headers"] | {"User-Agent": "regbot/test"})


def test_every_recorded_exchange(corpus):
    exchanges = [json.loads(line) for line in (corpus / "bugzilla" / "exchanges.jsonl").read_text().splitlines()]
    with Bugzilla() as tracker:
        site, steps = tracker.site, steps_between(tracker)
        site.keys["API_KEY"] = BOT
        site.versions = ["4.8", "4.9", "4.10"]
        site.components = {name: site.components[name] for name in [
            "kube-apiserver", "Machine Config Operator", "Networking", "Node", "Unknown"]}
        for exchange in exchanges:
            name, recorded = exchange["name"], exchange["response_body"]
            steps.pop(name, lambda: None)()
            status, headers, body = send(tracker, exchange)
            assert status == exchange["status"], name
            assert {key: headers[key] for key in exchange["response_headers"]} == exchange["response_headers"], name
            if not isinstance(recorded, str):
                reduce = shape if name in SHAPE_ONLY else comparable
                assert reduce(json.loads(body)) == reduce(recorded), name
        assert not steps
