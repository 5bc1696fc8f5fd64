#include "bot/model/revision.h"

#include "bot/util/error.h"

/* The first group of @pattern in @text, or NULL. */
static char *
capture (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  return g_regex_match (regex, text, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

gboolean
run_set_commit (Run *run, const char *text, GError **error)
{
  if (text == NULL)
    return TRUE;
  g_autofree char *hash = capture ("^\\s*([[:xdigit:]]{4,64})\\s*$", text);
  if (hash == NULL)
    return fail_with (error, ERROR_USAGE, "the commit must be a hash, as `git rev-parse HEAD` prints it");

  g_free (run->payload);
  run->payload = g_ascii_strdown (hash, -1);
  return TRUE;
}

gboolean
run_set_branch (Run *run, const char *text, GError **error)
{
  if (text == NULL)
    return TRUE;
  char *name =
      capture ("^\\s*(?:refs/heads/|(?:refs/remotes/)?origin/)?+(?!refs/|HEAD\\s*$)(\\S+)\\s*$", text);
  if (name == NULL)
    return fail_with (
        error, ERROR_USAGE,
        "the branch must be a name such as main; for a pull request, the one that it merges into");

  g_free (run->branch);
  run->branch = name;
  return TRUE;
}

gboolean
run_set_pull_request (Run *run, const char *text, GError **error)
{
  /* Travis and Buildkite say so on a branch. */
  if (text == NULL || g_str_equal (text, "false"))
    return TRUE;
  g_autofree char *number = capture (
      "^\\s*(?:[#!]|https?://\\S+/(?:pulls?|pull-requests|merge_requests)/)?([1-9]\\d{0,14})/?\\s*$", text);
  if (number == NULL)
    return fail_with (error, ERROR_USAGE, "the pull request must be a number, or the URL of its page");

  run->pull_request = g_ascii_strtoll (number, NULL, 10);
  if (run->kind != RUN_AGGREGATE)
    run->kind = RUN_PRESUBMIT;
  return TRUE;
}

void
run_take_release_from_branch (Run *run)
{
  if (run->branch == NULL || run_variant (run, VARIANT_RELEASE) != NULL)
    return;
  g_autofree char *version = capture ("^(?:release|stable)[-/]v?(\\d+\\.\\d+)(?:\\.x)?$", run->branch);
  json_put_string (run->variants, VARIANT_RELEASE, version ? version : run->branch);
}
