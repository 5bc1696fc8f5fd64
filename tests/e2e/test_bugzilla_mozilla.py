"""Where Mozilla's Bugzilla differs: Markdown, and the limit on reading without a key."""

import pytest
from desk import action, open_desk


@pytest.fixture
def desk(regbot):
    with open_desk(regbot, "mozilla") as opened:
        yield opened


def drop_key(desk):
    del desk.regbot.config["bugzilla"]["api_key_file"]
    desk.regbot.configure(mode="dry-run", network={"attempts": 4})


def test_what_the_bot_quotes_is_not_rendered(desk):
    desk.regbot.configure(actions={"file": "auto"})
    bug, log = desk.tracker.file(), "# __init__ failed: [a](https://example.com) *args"
    desk.run(action("comment", bug, text=log),
             action("file", None, component="Node", summary="It fails", version="4.6", text=log))
    texts = desk.tracker.bot_comments(bug) + desk.tracker.bot_comments(bug + 1)
    assert [(log in text, desk.tracker.bugs.renders_markdown(text)) for text in texts] == [(True, False)] * 2


def test_reading_without_a_key_stays_under_the_limit(desk):
    drop_key(desk)
    desk.tracker.site.rate_limit = (3, 2.4)  # 75 a minute
    desk.tracker.load({"id": number} for number in range(1, 202))
    desk.run()
    assert len(desk.mirror()) == 201 and not desk.tracker.site.blocked


@pytest.mark.parametrize("blocked_before", [True, False])
def test_a_block_is_sat_out_and_never_renewed(desk, blocked_before):
    bug = desk.tracker.file()
    drop_key(desk)
    desk.tracker.site.rate_limit, desk.tracker.site.blocked = (0, 60), blocked_before
    desk.run(ok=False)
    paths = [request.path for request in desk.tracker.requests]
    assert len(paths) == 1 if blocked_before else paths.index(f"/rest/bug/{bug}/comment") == len(paths) - 1

    desk.tracker.requests.clear()
    desk.wait(minutes=60)
    assert "left alone until" in desk.run(ok=False)["errors"][0]
    assert "left alone until" in desk.regbot.run("doctor", status=1).stdout
    assert desk.tracker.requests == []

    desk.tracker.site.rate_limit, desk.tracker.site.blocked = (75, 60), False
    desk.wait(minutes=2)
    desk.run()
    assert list(desk.mirror()) == [bug]
