#include "bot/model/change.h"

#include "bot/model/payload.h"
#include "bot/util/error.h"

#include <string.h>

#define MAX_TITLE_BYTES 1000
#define MAX_MESSAGE_BYTES (64 << 10)

/* A merge of a long branch brings in old fixes, so only its latest commits speak for it. */
#define MAX_CLAIMING_MEMBERS 10

#define SHORT_COMMIT_DIGITS 12
#define NUMBER "\\d{1,15}"
#define COMMIT "([0-9a-f]{7,40})\\b"
#define UNDO "Revert|Back(?:ed)?[ -]?out|Roll(?:ed)?[ -]?back"
#define BUG_PREFIX "bug:"

/* Tags such as [release-4.6] and keys such as "NO-JIRA:" or "Bug 1:" may come before what a title says. */
#define TAGS "(?:\\[[^\\]]*\\]:?\\s*)*"
#define KEYS "(?:[\\w ,-]+:\\s*" TAGS ")*?"

typedef enum
{
  PATTERN_MERGE,
  PATTERN_MERGE_REQUEST,
  PATTERN_SQUASH,
  PATTERN_REVERT,
  PATTERN_PICKED,
  PATTERN_BACKED_OUT_BUG,
  PATTERN_UNDONE,
  PATTERN_PULL_REF,
  PATTERN_COMMIT_REF,
  PATTERN_COUNT,
} ChangePattern;

static const char *const PATTERNS[PATTERN_COUNT] = {
  [PATTERN_MERGE] = "\\AMerge pull request #(" NUMBER ") (?:from|in) [^\\n]*\\s*([^\\n]*)",
  [PATTERN_MERGE_REQUEST] =
      "\\AMerge branch [^\\n]*\\s*([^\\n]*)[\\s\\S]*?^See merge request \\S*!(" NUMBER ")",
  [PATTERN_SQUASH] = "\\A([^\\n]*?) ?\\(#(" NUMBER ")\\)[ \\t\\r]*$",
  [PATTERN_REVERT] =
      "\\A\\s*" TAGS KEYS "(" UNDO "|Reapply|Reland):?\\s+(?:#" NUMBER ":?\\s+)?(?:\"(.*)\"|\"?(.*))",
  [PATTERN_PICKED] = "(?:cherry[ -]?pick(?:ed)?|back-?port(?:ed)?)[ -](?:from|of):? (?:commit )?" COMMIT
                     "|^\\[? ?Upstream[ -]commit:? " COMMIT "|^commit " COMMIT " upstream",
  [PATTERN_BACKED_OUT_BUG] = "\\ABack(?:ed)?[ -]?out (?:\\d+ (?:changesets?|commits?) )?\\(?bug (" NUMBER ")",
  [PATTERN_UNDONE] = "(?:This reverts commit|^Original commit changeset:|^" TAGS KEYS "(?:" UNDO
                     ")s?:?(?: of)?(?: changeset| commit)?) " COMMIT
                     "|^[^\"\\n]*?\\bReverts? (?:\"Merge pull request |PR ?|[\\w.-]+/[\\w.-]+)?(#" NUMBER ")"
                     "|\\AMerge pull request \\S+ from \\S+/revert-(" NUMBER ")-",
  [PATTERN_PULL_REF] = "\\A(\\S+?)(?:[#!]|(?:/-)?/(?:pulls?|merge_requests)/)(" NUMBER ")(?:[/?#]\\S*)?\\z",
  [PATTERN_COMMIT_REF] = "\\A(?:(\\S+?)(?:@|(?:/-)?/commits?/))?([0-9a-f]{7,40})\\z",
};

/* The match of @pattern in @text, which must outlive it; or NULL. */
static GMatchInfo *
find (ChangePattern pattern, const char *text)
{
  static GRegex *compiled[PATTERN_COUNT];
  if (g_once_init_enter (&compiled[pattern]))
    g_once_init_leave (
        &compiled[pattern],
        g_regex_new (PATTERNS[pattern], G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL));

  g_autoptr (GMatchInfo) match = NULL;
  return g_regex_match (compiled[pattern], text, 0, &match) ? g_steal_pointer (&match) : NULL;
}

/* NULL for a group that is empty or took no part. */
static char *
group_text (GMatchInfo *match, int group)
{
  g_autofree char *text = g_match_info_fetch (match, group);
  return text != NULL && *text != '\0' ? g_steal_pointer (&text) : NULL;
}

static gint64
group_number (GMatchInfo *match, int group)
{
  g_autofree char *digits = g_match_info_fetch (match, group);
  return g_ascii_strtoll (digits, NULL, 10);
}

static void
strv_take (GStrv *vector, char *text)
{
  guint length = g_strv_length (*vector);
  *vector = g_renew (char *, *vector, length + 2);
  (*vector)[length] = text;
  (*vector)[length + 1] = NULL;
}

static void
note_undone (Change *change, const char *message)
{
  g_autoptr (GMatchInfo) match = find (PATTERN_UNDONE, message);
  for (; match != NULL && g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      int group = g_match_info_get_match_count (match) - 1;
      g_autofree char *named = g_match_info_fetch (match, group);
      gboolean from_branch_name = group == 3;
      strv_take (&change->undoes, g_strconcat (from_branch_name ? "#" : "", named, NULL));
    }
}

/* The title inside `Revert "..."` or `Reapply "..."`, or NULL. */
static char *
title_quoted (const char *title, gboolean *out_reapplied)
{
  g_autoptr (GMatchInfo) match = find (PATTERN_REVERT, title);
  if (match == NULL)
    return NULL;

  g_autofree char *verb = group_text (match, 1);
  *out_reapplied = g_ascii_strcasecmp (verb, "reapply") == 0 || g_ascii_strcasecmp (verb, "reland") == 0;
  return group_text (match, g_match_info_get_match_count (match) - 1);
}

/* On these hosts, "#12" is the forge's own issue. */
static gboolean
hash_names_bugs (const char *repository)
{
  return strstr (repository, "github") == NULL && strstr (repository, "gitlab") == NULL;
}

/* Goes through the titles that reverts quote, from the outside in, until one that stands claims a bug. */
static void
note_title_claims (Change *change, const char *title)
{
  guint known = g_strv_length (change->claims);
  gboolean undone = FALSE;
  g_autofree char *layer = g_strdup (title);
  while (layer != NULL && g_strv_length (change->claims) == known)
    {
      gboolean reapplied = FALSE;
      char *inner = title_quoted (layer, &reapplied);
      if (!undone && inner != NULL)
        claims_read_lead (&change->claims, layer);
      else if (!undone)
        {
          claims_read_title (&change->claims, layer);
          claims_read_text (&change->claims, layer, hash_names_bugs (change->repository));
        }
      if (!reapplied)
        undone = !undone;
      g_free (layer);
      layer = inner;
    }
}

/* A revert that says which commit it undoes names a bug to say why. */
static void
note_body_claims (Change *change, const char *title, const char *body)
{
  claims_read_footer (&change->claims, title, body);
  claims_read_text (&change->claims, body, hash_names_bugs (change->repository));
  if (strstr (body, "This reverts commit ") != NULL)
    claims_read_mentions (&change->claims, body);
}

static void
note_picked (Change *change, const char *message)
{
  g_autoptr (GMatchInfo) match = find (PATTERN_PICKED, message);
  for (; match != NULL && g_match_info_matches (match); g_match_info_next (match, NULL))
    strv_take (&change->picked_from, g_match_info_fetch (match, g_match_info_get_match_count (match) - 1));
}

/* What follows the line that holds @title. */
static const char *
message_body (const char *message, const char *title)
{
  const char *line = strstr (message, title);
  return strchrnul (line != NULL ? line : message, '\n');
}

Change *
change_new (const char *repository, const char *commit, gint64 pr, const char *title)
{
  Change *change = g_new0 (Change, 1);
  change->repository = g_strdup (repository);
  change->commit = g_strdup (commit);
  change->pr = pr;
  change->title = g_strstrip (g_utf8_make_valid (title, strnlen (title, MAX_TITLE_BYTES)));
  change->members = g_new0 (char *, 1);
  change->undoes = g_new0 (char *, 1);
  change->claims = g_new0 (char *, 1);
  change->picked_from = g_new0 (char *, 1);
  note_title_claims (change, change->title);
  return change;
}

Change *
change_from_message (const char *repository, const char *commit, const char *whole_message)
{
  static const struct
  {
    ChangePattern pattern;
    int pr_group, title_group;
  } forms[] = { { PATTERN_MERGE, 1, 2 }, { PATTERN_MERGE_REQUEST, 2, 1 }, { PATTERN_SQUASH, 2, 1 } };

  g_autofree char *message = g_strndup (whole_message, strnlen (whole_message, MAX_MESSAGE_BYTES));
  g_autofree char *subject = g_strndup (message, strcspn (message, "\n"));
  g_autofree char *title = NULL;
  gint64 pr = 0;
  for (gsize i = 0; pr == 0 && i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (GMatchInfo) match = find (forms[i].pattern, message);
      if (match == NULL)
        continue;
      pr = group_number (match, forms[i].pr_group);
      g_free (title);
      title = group_text (match, forms[i].title_group);
    }

  Change *change = change_new (repository, commit, pr, title != NULL ? title : subject);
  /* Other changes mention reverts only in passing. */
  if (change_may_revert (change) || strcasestr (change->title, "revert") != NULL
      || strcasestr (subject, "/revert-") != NULL || strstr (message, "\n\nThis reverts commit ") != NULL)
    note_undone (change, message);

  g_autoptr (GMatchInfo) backed_out = find (PATTERN_BACKED_OUT_BUG, change->title);
  if (backed_out != NULL && change->undoes[0] == NULL)
    strv_take (&change->undoes,
               g_strdup_printf (BUG_PREFIX "%" G_GINT64_FORMAT, group_number (backed_out, 1)));
  note_body_claims (change, change->title, message_body (message, change->title));
  note_picked (change, message);
  return change;
}

void
change_add_member (Change *change, const char *commit, const char *message)
{
  strv_take (&change->members, g_strdup (commit));
  if (strstr (message, "This reverts commit ") != NULL)
    note_undone (change, message);
  if (g_strv_length (change->members) > MAX_CLAIMING_MEMBERS)
    return;

  g_autofree char *start = g_strndup (message, strnlen (message, MAX_MESSAGE_BYTES));
  g_autofree char *title = g_strndup (start, strcspn (start, "\n"));
  note_title_claims (change, title);
  note_body_claims (change, title, start + strlen (title));
  note_picked (change, start);
}

void
change_free (Change *change)
{
  if (change == NULL)
    return;
  g_free (change->repository);
  g_free (change->commit);
  g_free (change->title);
  g_strfreev (change->members);
  g_strfreev (change->undoes);
  g_strfreev (change->claims);
  g_strfreev (change->picked_from);
  g_free (change->patch_id);
  g_strfreev (change->images);
  g_free (change);
}

gboolean
change_leads_with_bug (const Change *change, BugId bug)
{
  g_auto (GStrv) claims = g_new0 (char *, 1);
  claims_read_lead (&claims, change->title);
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, bug);
  return g_strv_contains ((const char *const *)claims, number);
}

gboolean
change_equal (const Change *a, const Change *b)
{
  return g_str_equal (a->repository, b->repository) && a->pr == b->pr
         && g_strcmp0 (a->commit, b->commit) == 0;
}

gboolean
change_may_revert (const Change *change)
{
  g_autoptr (GMatchInfo) match = find (PATTERN_REVERT, change->title);
  return match != NULL || change->undoes[0] != NULL;
}

static gboolean
change_is_named (const Change *change, const char *name)
{
  if (name[0] == '#')
    return change->pr != 0 && g_ascii_strtoll (name + 1, NULL, 10) == change->pr;
  if (g_str_has_prefix (name, BUG_PREFIX))
    return g_strv_contains ((const char *const *)change->claims, name + strlen (BUG_PREFIX));

  for (GStrv member = change->members; *member != NULL; member++)
    if (g_str_has_prefix (*member, name))
      return TRUE;
  return change->commit != NULL && g_str_has_prefix (change->commit, name);
}

static gboolean
is_picked_from (const Change *copy, const Change *original)
{
  for (GStrv name = copy->picked_from; *name != NULL; name++)
    if (change_is_named (original, *name))
      return TRUE;
  return FALSE;
}

gboolean
change_is_copy (const Change *a, const Change *b)
{
  if (change_equal (a, b) || !g_str_equal (a->repository, b->repository))
    return FALSE;
  gboolean equal_patch =
      a->patch_id != NULL && *a->patch_id != '\0' && g_strcmp0 (a->patch_id, b->patch_id) == 0;
  return equal_patch || is_picked_from (a, b) || is_picked_from (b, a);
}

/* Backports put "[release-4.6]" before a title, and a revert may or may not quote that. */
static const char *
skip_tags (const char *title)
{
  while (*title == '[' && strchr (title, ']') != NULL)
    {
      title = strchr (title, ']') + 1;
      title += strspn (title, ": ");
    }
  return title;
}

static gboolean
title_reverts (const char *title, const Change *change)
{
  gboolean reapplied = FALSE, inner_reapplied = FALSE;
  g_autofree char *quoted = title_quoted (title, &reapplied);
  if (quoted == NULL)
    return FALSE;
  if (reapplied)
    {
      g_autofree char *undone = title_quoted (change->title, &inner_reapplied);
      return !inner_reapplied && g_strcmp0 (undone, quoted) == 0;
    }

  if (g_str_equal (skip_tags (quoted), skip_tags (change->title)))
    return TRUE;

  g_autoptr (Change) target = change_from_message (change->repository, NULL, quoted);
  return target->pr != 0 && target->pr == change->pr;
}

gboolean
change_reverts (const Change *revert, const Change *change)
{
  if (change_equal (revert, change) || revert->merged < change->merged
      || !g_str_equal (revert->repository, change->repository))
    return FALSE;

  /* Titles repeat, so a pull request's number settles it. A commit's id does not: a backported revert names
   * the commit of another branch. */
  gboolean names_a_pull = FALSE;
  for (GStrv name = revert->undoes; *name != NULL; name++)
    {
      if (change_is_named (change, *name))
        return TRUE;
      names_a_pull |= **name == '#';
    }
  return !names_a_pull && title_reverts (revert->title, change);
}

/* A pull request's page in GitHub's form. GitLab has no such page, but shares the form of a commit's. */
static char *
change_url (const Change *change)
{
  if (!g_str_has_prefix (change->repository, "http"))
    return NULL;
  if (change->commit == NULL || (change->pr != 0 && strstr (change->repository, "gitlab") == NULL))
    return g_strdup_printf ("%s/pull/%" G_GINT64_FORMAT, change->repository, change->pr);
  return g_strdup_printf ("%s/commit/%s", change->repository, change->commit);
}

json_object *
change_to_json (const Change *change)
{
  g_autofree char *url = change_url (change);
  g_autofree char *short_commit = g_strndup (change->commit, SHORT_COMMIT_DIGITS);
  g_autofree char *name = change_ref_format (repository_name (change->repository), change->pr, short_commit);
  json_object *facts = json_object_new_object ();
  json_put_string (facts, "name", name);
  json_put_string (facts, "repo", repository_name (change->repository));
  json_put_string (facts, "repository", change->repository);
  json_put_nonzero (facts, "pr", change->pr);
  json_put_string (facts, "commit", change->commit);
  json_put_string (facts, "title", change->title);
  json_put_string (facts, "url", url);
  json_put_time (facts, "merged", change->merged);
  json_put_bool (facts, "revert", change_may_revert (change));

  g_autoptr (GArray) bugs = claims_bugs (change->claims, NULL);
  json_object *numbers = json_put_array (facts, "bugs");
  for (guint i = 0; i < bugs->len; i++)
    json_append_int (numbers, g_array_index (bugs, BugId, i));

  if (change->images != NULL)
    {
      json_put_strings (facts, "images", change->images);
      json_put_bool (facts, "dropped", change->dropped);
    }
  return facts;
}

ChangeRef *
change_ref_parse (const char *text, GError **error)
{
  g_autoptr (GMatchInfo) commit = find (PATTERN_COMMIT_REF, text);
  g_autoptr (GMatchInfo) pull = commit == NULL ? find (PATTERN_PULL_REF, text) : NULL;
  if (commit == NULL && (pull == NULL || group_number (pull, 2) == 0))
    return fail_null_with (error, ERROR_USAGE,
                           "'%s' is not a commit, org/name#NUMBER or a pull request's URL", text);

  g_autofree char *repository = group_text (commit != NULL ? commit : pull, 1);
  g_autofree char *id = commit != NULL ? group_text (commit, 2) : NULL;
  ChangeRef *ref = g_new0 (ChangeRef, 1);
  ref->repository = repository != NULL ? repository_url_normalize (repository) : NULL;
  ref->commit = id != NULL ? g_ascii_strdown (id, -1) : NULL;
  ref->pr = pull != NULL ? group_number (pull, 2) : 0;
  return ref;
}

void
change_ref_free (ChangeRef *ref)
{
  g_free (ref->repository);
  g_free (ref->commit);
  g_free (ref);
}

char *
change_ref_format (const char *repository, gint64 pr, const char *commit)
{
  return pr != 0 ? g_strdup_printf ("%s#%" G_GINT64_FORMAT, repository, pr)
                 : g_strconcat (repository, "@", commit, NULL);
}

gboolean
change_ref_fits (const ChangeRef *ref, const char *url)
{
  if (ref->repository == NULL)
    return TRUE;

  const char *name = repository_name (url);
  const char *last_part = strrchr (name, '/');
  return g_ascii_strcasecmp (repository_name (ref->repository), name) == 0
         || (last_part != NULL && g_ascii_strcasecmp (ref->repository, last_part + 1) == 0);
}

FileDiff *
file_diff_new (const char *path, const char *added, const char *removed, const char *edited)
{
  FileDiff *diff = g_new0 (FileDiff, 1);
  diff->path = g_utf8_make_valid (path, -1);
  diff->added = g_utf8_make_valid (added, -1);
  diff->removed = g_utf8_make_valid (removed, -1);
  diff->edited = g_utf8_make_valid (edited, -1);
  return diff;
}

void
file_diff_free (FileDiff *diff)
{
  g_free (diff->path);
  g_free (diff->added);
  g_free (diff->removed);
  g_free (diff->edited);
  g_free (diff);
}
