#include "bot/views/signatures.h"

#include "bot/match/bugs/family.h"
#include "bot/match/bugs/search_links.h"
#include "bot/match/triage.h"
#include "bot/util/error.h"

typedef struct
{
  Triage *triage;
  json_object *list;
  gboolean lists_all;
  gint64 left_out;
  GHashTable *seen;
} SignatureListing;

static json_object *
append_signature (SignatureListing *listing, const Passage *passage, const char *kind, const char *text,
                  const char *quote, const char *weakness)
{
  json_object *fields = json_append_object (listing->list);
  json_put_string (fields, "kind", kind);
  json_put_string (fields, "text", text);
  json_put_string (fields, "quote", quote);
  json_put_string (fields, "jobs", NULL);
  json_put_int (fields, "quoted_in", passage->bug);
  json_put (fields, "comment",
            passage->comment == IN_SUMMARY ? NULL : json_object_new_int (passage->comment));
  json_put_string (fields, "weakness", weakness);
  return fields;
}

/* The statement that @line leads, or NULL. Sets @out_is_own_frame if it is a fault's innermost frame. */
static const Statement *
find_statement (const Passage *passage, const Line *line, gboolean *out_is_own_frame)
{
  for (guint i = 0; i < passage->faults->len; i++)
    {
      const Fault *fault = passage->faults->pdata[i];
      *out_is_own_frame |= fault->n_frames > 0 && fault->frames[0].line == line;
      for (guint k = 0; k < fault->statements->len; k++)
        if (statement_at (fault, k)->line == line)
          return statement_at (fault, k);
    }
  return NULL;
}

/* Why a line cannot link a run by itself, or NULL. */
static const char *
weakness_of (Triage *triage, const Passage *passage, const Line *line, const Statement *statement)
{
  if (line->kind == LINE_SCAFFOLD)
    return "scaffolding";
  if (statement == NULL)
    return NULL;
  if (triage_discounts (triage, passage->bug, line))
    return "routine";
  if (statement->role == STATEMENT_WRAPPER)
    return "wrapper";
  if (statement->substance < GENERIC_SUBSTANCE || line->traits & TRAIT_CRASH)
    return "generic";
  return statement->role != STATEMENT_CAUSE && line->kind != LINE_MESSAGE ? "context" : NULL;
}

static void
append_passage (SignatureListing *listing, const Passage *passage)
{
  static const char *const kinds[] = {
    [LINE_SCAFFOLD] = "output", [LINE_TEST] = "test",       [LINE_SOURCE] = "prose",  [LINE_FRAME] = "frame",
    [LINE_DETAIL] = "output",   [LINE_MESSAGE] = "message", [LINE_OUTPUT] = "output", [LINE_PROSE] = "prose"
  };
  for (guint i = 0; i < passage->lines->len; i++)
    {
      const Line *line = line_at (passage->lines, i);
      if (line->words->len == 0 || !g_hash_table_add (listing->seen, line->text))
        continue;
      gboolean is_own_frame = FALSE;
      const Statement *statement = find_statement (passage, line, &is_own_frame);
      gboolean is_cause = statement != NULL && statement->role == STATEMENT_CAUSE;
      gboolean matters = is_cause || is_own_frame || (statement != NULL && line->kind == LINE_MESSAGE)
                         || (line->kind == LINE_TEST && line->traits & TRAIT_FAILS);
      listing->left_out += !matters && !listing->lists_all;
      if (!matters && !listing->lists_all)
        continue;
      json_object *fields = append_signature (listing, passage, kinds[line->kind],
                                              statement != NULL ? statement->text : line->text, line->printed,
                                              weakness_of (listing->triage, passage, line, statement));
      json_put_bool (fields, "cause", is_cause);
    }
  for (guint i = 0; i < passage->searches->len; i++)
    {
      const SearchLink *search = passage->searches->pdata[i];
      json_put_string (append_signature (listing, passage, "search", search->regex, search->url,
                                         search_link_weakness (search)),
                       "jobs", search->jobs);
    }
}

static void
put_members (Bot *bot, const Family *family, json_object *result)
{
  json_object *bugs = json_put_array (result, "bugs");
  json_object *duplicates = json_put_array (result, "duplicates");
  for (guint i = 0; i < family->members->len; i++)
    {
      const Member *member = &g_array_index (family->members, Member, i);
      if (bot_may_show_bug (bot, member->id))
        json_append_int (member->is_duplicate ? duplicates : bugs, member->id);
    }
}

json_object *
signatures_view (Bot *bot, BugId bug, gboolean lists_all, GError **error)
{
  g_autoptr (Triage) triage = triage_open (bot, error);
  g_autoptr (Lineage) lineage = triage != NULL ? lineage_load (bot, error) : NULL;
  if (lineage == NULL)
    return NULL;
  guint number = lineage_family_of (lineage, bug);
  if (number == NO_FAMILY)
    return fail_null_with (error, ERROR_NOT_FOUND, "bug %" G_GINT64_FORMAT " is not among the stored bugs",
                           bug);
  g_autoptr (Family) family = family_load (bot, lineage, number, NULL, NULL, error);
  if (family == NULL)
    return NULL;

  json_object *result = json_object_new_object ();
  json_put_int (result, "bug", bug);
  json_put_bool (result, "matched", lineage_is_matched (lineage, number));
  put_members (bot, family, result);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  SignatureListing listing = { triage, json_put_array (result, "signatures"), lists_all, 0, seen };
  for (guint i = 0; i < family->passages->len; i++)
    if (bot_may_show_bug (bot, ((const Passage *)family->passages->pdata[i])->bug))
      append_passage (&listing, family->passages->pdata[i]);
  json_put_int (result, "left_out", listing.left_out);
  return result;
}
