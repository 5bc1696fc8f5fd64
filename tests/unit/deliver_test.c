/* What the outbox makes of an action: its state, its edit against the bug, and its text. */
#include "bot/deliver/edit.h"
#include "bot/deliver/eligibility.h"
#include "bot/deliver/message.h"

#define LIVE "mode: live\nbugzilla: {url: 'http://127.0.0.1:1', products: [P], user: u, api_key_env: K}\n"
#define DRY "{}"

static const char SITE[] =
    "{'keywords': ['Upgrades', 'Triaged'], 'reopen_status': 'ASSIGNED',"
    " 'close_status': 'CLOSED', 'decline_resolution': 'NOTABUG',"
    " 'statuses': {'CLOSED': {'next': ['ASSIGNED']}, 'ASSIGNED': {'next': ['CLOSED']}},"
    " 'products': {'P': {'components': {'DNS': {'needinfo': true}, 'Etcd': {}}}}}";
static const char OPEN[] = "{'product': 'P', 'component': 'DNS', 'assignee': 'ann', 'state': 'open',"
                           " 'status': 'NEW', 'keywords': ['Triaged'], 'needinfo': ['bo']}";
static const char CLOSED[] = "{'product': 'P', 'component': 'DNS', 'assignee': 'ann', 'state': 'fixed',"
                             " 'status': 'CLOSED', 'resolution': 'ERRATA'}";

/* JSON with single quotes. */
static json_object *
parse (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');
  json_object *value = json_parse (json, -1, NULL);
  g_assert_nonnull (value);
  return value;
}

static Bug *
bug_parse (const char *text)
{
  g_autoptr (json_object) fields = parse (text);
  return bug_from_json (fields);
}

static BugEdit
edit_parse (const char *text)
{
  g_autoptr (json_object) members = parse (text);
  BugEdit edit = { 0 };
  bug_edit_from_json (members, &edit);
  return edit;
}

static void
assert_edit (const BugEdit *edit, const char *expected)
{
  g_auto (BugEdit) wanted = edit_parse (expected);
  g_autoptr (json_object) left = bug_edit_to_json (edit);
  g_autoptr (json_object) right = bug_edit_to_json (&wanted);
  g_assert_cmpstr (json_format (left), ==, json_format (right));
}

static void
test_states (void)
{
  static const struct
  {
    const char *config;
    Action action;
    ActionState expected;
  } cases[] = {
    { LIVE, { .kind = ACTION_COMMENT }, ACTION_PLANNED },
    { DRY, { .kind = ACTION_COMMENT }, ACTION_PLANNED },
    { LIVE, { .kind = ACTION_COMMENT, .state = ACTION_HELD }, ACTION_HELD },
    { LIVE, { .kind = ACTION_COMMENT, .needs_approval = TRUE }, ACTION_PROPOSED },
    { LIVE, { .kind = ACTION_COMMENT, .from_dry_run = TRUE }, ACTION_PROPOSED },
    { LIVE, { .kind = ACTION_COMMENT, .from_replay = TRUE }, ACTION_WITHDRAWN },
    { LIVE, { .kind = ACTION_REOPEN }, ACTION_PROPOSED },
    { LIVE, { .kind = ACTION_REOPEN, .approved_by = "ann" }, ACTION_APPROVED },
    { LIVE, { .kind = ACTION_REOPEN, .requested_by = "ann" }, ACTION_APPROVED },
    { LIVE, { .kind = ACTION_REOPEN, .requested_by = "ann", .from_dry_run = TRUE }, ACTION_PROPOSED },
    { LIVE "actions: {reopen: auto}", { .kind = ACTION_REOPEN, .state = ACTION_PROPOSED }, ACTION_PLANNED },
    { LIVE "actions: {reopen: off}", { .kind = ACTION_REOPEN, .approved_by = "ann" }, ACTION_WITHDRAWN },
    { LIVE "actions: {reopen: off}", { .kind = ACTION_REOPEN, .requested_by = "ann" }, ACTION_APPROVED },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (Config) config = config_parse (cases[i].config, strlen (cases[i].config), "a.yaml", &error);
      g_assert_no_error (error);
      Action action = cases[i].action;
      eligibility_assign_state (&(Bot){ .config = config }, &action);
      g_free (action.note);
      g_test_message ("case %zu", i);
      g_assert_cmpstr (action_state_name (action.state), ==, action_state_name (cases[i].expected));
    }
}

static void
test_fit (void)
{
  /* The bug, the edit, and what is left of it; NULL if it is refused. */
  static const char *const cases[][3] = {
    { OPEN, "{'component': 'etcd'}", "{'component': 'Etcd'}" },
    { OPEN, "{'component': 'dns'}", "{}" },
    { OPEN, "{'component': 'Nowhere'}", NULL },
    { OPEN, "{'add_keywords': ['Upgrades', 'Triaged', 'Unknown']}", "{'add_keywords': ['Upgrades']}" },
    { OPEN, "{'remove_keywords': ['Upgrades', 'Triaged']}", "{'remove_keywords': ['Triaged']}" },
    { OPEN, "{'needinfo': 'ann'}", "{'needinfo': 'ann'}" },
    { OPEN, "{'needinfo': 'bo'}", "{}" },
    { OPEN, "{'reopen': true}", "{}" },
    { CLOSED, "{'reopen': true}", "{'reopen': true}" },
  };
  g_autoptr (Site) site = parse (SITE);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Bug) bug = bug_parse (cases[i][0]);
      g_auto (BugEdit) edit = edit_parse (cases[i][1]);
      g_assert_cmpint (edit_fit (&edit, bug, site, NULL), ==, cases[i][2] != NULL);
      if (cases[i][2] != NULL)
        assert_edit (&edit, cases[i][2]);
    }
}

static void
test_merge (void)
{
  /* Two edits, and their sum; NULL if they cannot share a write. */
  static const char *const cases[][3] = {
    { "{'component': 'A'}", "{'needinfo': 'ann'}", "{'component': 'A', 'needinfo': 'ann'}" },
    { "{'add_keywords': ['a']}", "{'add_keywords': ['A', 'b']}", "{'add_keywords': ['a', 'b']}" },
    { "{'add_keywords': ['a']}", "{'remove_keywords': ['a']}", NULL },
    { "{'component': 'A'}", "{'component': 'B'}", NULL },
    { "{'reopen': true}", "{'dupe_of': 3}", NULL },
    { "{'needinfo': 'ann'}", "{'needinfo': 'bo'}", NULL },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (BugEdit) sum = edit_parse (cases[i][0]);
      g_auto (BugEdit) edit = edit_parse (cases[i][1]);
      g_assert_cmpint (edit_merge (&sum, &edit), ==, cases[i][2] != NULL);
      assert_edit (&sum, cases[i][2] ?: cases[i][0]);
    }
}

static Action *
action_planned_on (const Bug *bug, const char *edit)
{
  Action *action = action_new (ACTION_COMMENT, 1, "key");
  action->edit = edit_parse (edit);
  action->before = edit_snapshot (bug);
  return action;
}

static void
test_later_changes (void)
{
  static const struct
  {
    const char *edit;
    BugChange change;
    const char *expected;
  } cases[] = {
    { "{'component': 'Etcd'}", { .field = BUG_FIELD_COMPONENT }, "component" },
    { "{'component': 'Etcd'}", { .field = BUG_FIELD_ASSIGNEE }, "assignee" },
    { "{'component': 'Etcd'}", { .field = BUG_FIELD_COMPONENT, .by_bot = TRUE }, NULL },
    { "{'component': 'Etcd'}", { .field = BUG_FIELD_STATUS }, NULL },
    { "{'add_keywords': ['a']}", { .field = BUG_FIELD_KEYWORD, .removed = "a" }, "keyword" },
    { "{'add_keywords': ['a']}", { .field = BUG_FIELD_KEYWORD, .removed = "b" }, NULL },
    { "{}", { .field = BUG_FIELD_COMPONENT }, NULL },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Bug) bug = bug_parse (OPEN);
      g_autoptr (Action) action = action_planned_on (bug, cases[i].edit);
      bug_add_change (bug, &cases[i].change);
      g_assert_cmpstr (edit_find_any_change (action, bug), ==, cases[i].expected);
    }
}

static void
test_reverse (void)
{
  /* The bug before, the edit, the bug now, and the edit that undoes it. */
  static const char *const cases[][4] = {
    { OPEN, "{'component': 'Etcd'}", OPEN, "{'component': 'DNS', 'assignee': 'ann'}" },
    { OPEN, "{'add_keywords': ['a'], 'needinfo': 'ann'}", OPEN,
      "{'remove_keywords': ['a'], 'clear_needinfo': 'ann'}" },
    { OPEN, "{'dupe_of': 3}", CLOSED, "{'status': 'ASSIGNED'}" },
    { CLOSED, "{'reopen': true}", OPEN, "{'status': 'CLOSED', 'resolution': 'ERRATA'}" },
  };
  g_autoptr (Site) site = parse (SITE);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Bug) before = bug_parse (cases[i][0]);
      g_autoptr (Bug) now = bug_parse (cases[i][2]);
      g_autoptr (Action) action = action_planned_on (before, cases[i][1]);
      g_auto (BugEdit) undo = { 0 };
      edit_reverse (action, now, site, &undo);
      assert_edit (&undo, cases[i][3]);
    }
}

static void
test_defuse (void)
{
  static const char *const cases[][2] = {
    { "ask @ann", "ask @\u200Bann" },
    { "ann@example.com", "ann@example.com" },
    { "[regbot-0123]", "[\u200Bregbot-0123]" },
    { "one\u2028two\n\n", "one two" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *safe = message_defuse (cases[i][0]);
      g_assert_cmpstr (safe, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/deliver/states", test_states);
  g_test_add_func ("/deliver/fit", test_fit);
  g_test_add_func ("/deliver/merge", test_merge);
  g_test_add_func ("/deliver/later-changes", test_later_changes);
  g_test_add_func ("/deliver/reverse", test_reverse);
  g_test_add_func ("/deliver/defuse", test_defuse);
  return g_test_run ();
}
