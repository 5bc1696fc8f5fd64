#include "bot/match/check/known.h"

#include "bot/match/corrections/corrections.h"
#include "bot/match/rules/rules.h"
#include "bot/match/state.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_rules.h"

static GPtrArray *
list_working_rules (Store *store, GError **error)
{
  g_autoptr (GPtrArray) rules = store_rules_list (store, error);
  if (rules == NULL)
    return NULL;
  for (guint i = rules->len; i-- > 0;)
    if (rule_is_suspended (rules->pdata[i]))
      g_ptr_array_remove_index (rules, i);
  return g_steal_pointer (&rules);
}

GPtrArray *
known_rule_links (Triage *triage, Store *store, const Run *run, GError **error)
{
  g_autoptr (GPtrArray) rules = list_working_rules (triage->bot->store, error);
  if (rules == NULL)
    return NULL;
  g_autoptr (GPtrArray) links = g_ptr_array_new_with_free_func ((GDestroyNotify)link_free);
  if (rules->len == 0)
    return g_steal_pointer (&links);

  g_autoptr (RuleSet) set = rules_compile (rules, RULES_FOR_TESTING, error);
  g_autoptr (GPtrArray) hits = set != NULL ? rules_apply (set, store, run, error) : NULL;
  if (hits == NULL)
    return NULL;
  for (guint i = 0; i < hits->len; i++)
    {
      RuleHit *hit = hits->pdata[i];
      Link link = {
        .origin = LINK_RULE, .confidence = 1, .rule = hit->rule->id, .quoted_in = hit->rule->bug
      };
      if (!store_bugs_original (triage->bot->store, link.quoted_in, &link.bug, error))
        return NULL;
      const Correction *correction =
          hit->text ? correction_on_line (triage->corrections, link.bug, hit->text) : NULL;
      if (hit->text == NULL || (correction != NULL && !correction->linked))
        continue;
      link.text = g_strstrip (g_steal_pointer (&hit->text));
      g_ptr_array_add (links, g_memdup2 (&link, sizeof link));
    }
  return g_steal_pointer (&links);
}

/* A test's name, other values or a search link may as well be of another fault. */
static gboolean
is_sure (const Link *link)
{
  return link->actor != NULL || link->rule != 0 || link->basis == BASIS_CAUSE_AND_TEST
         || link->basis == BASIS_CAUSE;
}

static gboolean
is_public (const Bot *bot, const Link *link)
{
  Bot visitor = *bot;
  visitor.capabilities = AS_VISITOR;
  return bot_may_show_bug (&visitor, link->bug)
         && (link->quoted_in == 0 || bot_may_show_bug (&visitor, link->quoted_in));
}

static gboolean
consider (Triage *triage, const Run *run, const Link *link, KnownBug *best, GError **error)
{
  const Correction *correction = correction_on_run (triage->corrections, link->bug, run);
  if ((correction != NULL && !correction->linked) || !is_public (triage->bot, link))
    return TRUE;
  g_autoptr (Bug) bug = store_bugs_get (triage->bot->store, link->bug, BUG_FIELDS_ONLY, error);
  if (bug == NULL)
    return FALSE;

  KnownBug known = { .is_sure = is_sure (link), .is_open = bug_is_open (bug) };
  if (best->link != NULL && 2 * known.is_sure + known.is_open <= 2 * best->is_sure + best->is_open)
    return TRUE;
  Link copy = { .bug = link->bug,
                .origin = link->actor != NULL ? LINK_PERSON : link->origin,
                .basis = link->basis,
                .confidence = link->confidence,
                .rule = link->rule,
                .quote = g_strdup (link->quote),
                .quoted_in = link->quoted_in,
                .comment = link->comment };
  known.link = g_memdup2 (&copy, sizeof copy);
  g_clear_pointer (&best->link, link_free);
  *best = known;
  return TRUE;
}

gboolean
known_bug_find (Triage *triage, const Run *run, GPtrArray *rule_links, const Occurrence *occurrence,
                const char *text, KnownBug *out_known, GError **error)
{
  g_autoptr (GPtrArray) links = links_decide_for_job (triage, run, &occurrence->symptom, error);
  if (links == NULL)
    return FALSE;
  for (guint i = 0; i < links->len; i++)
    if (!consider (triage, run, links->pdata[i], out_known, error))
      return FALSE;

  /* A rule links a whole run, but vouches only for the failure that printed its line. */
  for (guint i = 0; i < rule_links->len; i++)
    {
      const Link *link = rule_links->pdata[i];
      if (*link->text != '\0' && strstr (text, link->text) != NULL
          && !consider (triage, run, link, out_known, error))
        return FALSE;
    }
  return TRUE;
}
