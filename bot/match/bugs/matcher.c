#include "bot/match/bugs/matcher.h"

#include "bot/match/bugs/judgement.h"
#include "bot/match/bugs/search_links.h"
#include "bot/text/normalise.h"

#define CANDIDATE_CONFIDENCE 0.2
#define MAX_SEARCHES_ALIKE 2 /* a line that the searches of more bugs find is a symptom that they share */

struct Matcher
{
  Lineage *lineage;
  Ranking *ranking;
  SearchLinks *searches;
  double link_confidence;
  BugLineFilter filter;
  gpointer filter_data;
};

/* A family's case, before it is put in words. All is borrowed. */
typedef struct
{
  const Family *family;
  Basis basis;
  double confidence;
  MatchOutcome outcome;
  const char *line;
  guint line_number;
  const char *signature, *quote;
  BugId quoted_in;
  int comment;
  gboolean is_faint;
  const Statement *quoted; /* if the quote goes on for more lines */
} Claim;

Matcher *
matcher_open (Bot *bot, BugLineFilter filter, gpointer data, GError **error)
{
  g_autoptr (Matcher) matcher = g_new (Matcher, 1);
  *matcher = (Matcher){ lineage_load (bot, error), .link_confidence = bot->config->matching.link_confidence,
                        .filter = filter, .filter_data = data };
  if (matcher->lineage == NULL)
    return NULL;
  matcher->ranking = ranking_new (bot, matcher->lineage, filter, data);
  matcher->searches = search_links_load (bot, matcher->lineage, error);
  return matcher->searches != NULL ? g_steal_pointer (&matcher) : NULL;
}

void
matcher_free (Matcher *matcher)
{
  g_clear_pointer (&matcher->searches, search_links_free);
  g_clear_pointer (&matcher->ranking, ranking_free);
  g_clear_pointer (&matcher->lineage, lineage_free);
  g_free (matcher);
}

static void
claim_lines (Claim *claim, const Line *ours, const Line *theirs, const Passage *passage)
{
  claim->line = ours->printed;
  claim->line_number = ours->number;
  claim->signature = theirs->text;
  claim->quote = theirs->printed;
  claim->quoted_in = passage->bug;
  for (guint i = 0; i < passage->faults->len; i++)
    {
      const Statement *cause = fault_cause (passage->faults->pdata[i]);
      claim->quoted = cause != NULL && cause->line == theirs ? cause : claim->quoted;
    }
  claim->comment = passage->comment;
}

/* Picks the two lines to show a person. FALSE if the bug shares no more than a detail. */
static gboolean
claim_evidence (Claim *claim, const Contender *contender, const Line *test)
{
  const Evidence *evidence = &contender->evidence;
  const Comparison *comparison = &evidence->comparison;
  const Likeness *likeness = &contender->likeness;
  const LinePair *pair = likeness->text.worth >= likeness->test.worth || contender->basis == BASIS_LIKENESS
                             ? &likeness->text
                             : &likeness->test;
  gboolean is_by_name = contender->basis == BASIS_NAME
                        || (contender->basis == BASIS_NONE && comparison->agreement < GENERIC_SUBSTANCE);
  if (is_by_name && test != NULL && evidence->naming != NULL)
    claim_lines (claim, test, evidence->naming, evidence->naming_passage);
  else if (evidence->valuing != NULL && comparison->sameness == SAME_NOT && contender->basis == BASIS_NONE)
    claim_lines (claim, evidence->valued, evidence->valuing, evidence->valuing_passage);
  else if (comparison->ours != NULL && (comparison->sameness != SAME_NOT || pair->bug == NULL))
    claim_lines (claim, comparison->ours, comparison->theirs, evidence->passage);
  else if (pair->bug != NULL)
    claim_lines (claim, pair->failure->line, pair->bug->line, pair->bug->passage);
  return claim->line != NULL;
}

static void
add_contender (const Matcher *matcher, const Contender *contender, const Line *test, GArray *claims)
{
  const Evidence *evidence = &contender->evidence;
  Claim claim = { contender->family, contender->basis, contender->confidence,
                  .is_faint = contender->is_faint };
  /* Other values link only once the site's runs show that they vary. */
  if (claim.basis != BASIS_NONE && claim.basis != BASIS_VALUES
      && claim.confidence >= matcher->link_confidence)
    claim.outcome = MATCH_LINKED;
  else if (evidence->naming != NULL || (evidence->valuing != NULL && !contender->is_faint)
           || evidence->comparison.sameness != SAME_NOT
           || (!contender->is_faint && claim.confidence >= CANDIDATE_CONFIDENCE))
    claim.outcome = MATCH_CANDIDATES;
  if (claim.basis == BASIS_VALUES && claim.confidence < matcher->link_confidence)
    claim.basis = BASIS_NONE;
  if (claim_evidence (&claim, contender, test))
    g_array_append_val (claims, claim);
}

static guint
count_searches_alike (GArray *hits, const SearchHit *hit)
{
  guint count = 0, last = G_MAXUINT;
  for (guint i = 0; i < hits->len; i++)
    {
      const SearchHit *other = &g_array_index (hits, SearchHit, i);
      if (other->is_telling && other->line_number == hit->line_number && other->family != last)
        {
          count++;
          last = other->family;
        }
    }
  return count;
}

static gboolean
add_search_hit (Matcher *matcher, GArray *hits, const SearchHit *hit, GArray *claims, GError **error)
{
  const Family *family = ranking_family (matcher->ranking, hit->family, error);
  if (family == NULL)
    return FALSE;
  const SearchLink *search = hit->search;
  if (family_member (family, search->bug) == NULL)
    return TRUE;

  gboolean is_sure = hit->is_telling && count_searches_alike (hits, hit) <= MAX_SEARCHES_ALIKE;
  Claim claim = { family,
                  is_sure ? BASIS_SEARCH : BASIS_NONE,
                  is_sure ? basis_confidence (BASIS_SEARCH) : CANDIDATE_CONFIDENCE,
                  MATCH_CANDIDATES,
                  hit->line,
                  hit->line_number,
                  search->regex,
                  search->url,
                  search->bug,
                  search->comment };
  if (claim.confidence >= matcher->link_confidence)
    claim.outcome = MATCH_LINKED;
  for (guint i = 0; i < claims->len; i++)
    {
      Claim *earlier = &g_array_index (claims, Claim, i);
      if (earlier->family != family)
        continue;
      if (claim.outcome > earlier->outcome)
        *earlier = claim;
      return TRUE;
    }
  g_array_append_val (claims, claim);
  return TRUE;
}

static int
claim_tier (const Claim *claim)
{
  return claim->outcome == MATCH_LINKED ? 0 : claim->outcome == MATCH_CANDIDATES || !claim->is_faint ? 1 : 2;
}

/* Links come first and faint bugs last. The sort is stable, so the ranking's order holds within each tier. */
static int
claim_compare (gconstpointer a, gconstpointer b)
{
  return claim_tier (a) - claim_tier (b);
}

static char *
quote_dup (const Claim *claim)
{
  GString *quote = g_string_new (claim->quote);
  for (guint i = 1; claim->quoted != NULL && i < claim->quoted->lines->len; i++)
    g_string_append_printf (quote, " %s", line_at (claim->quoted->lines, i)->message);
  return g_string_free (quote, FALSE);
}

static MatchCandidate *
candidate_new (const Claim *claim, const char *release)
{
  const Member *member = family_pick (claim->family, release);
  const Member *source = family_member (claim->family, claim->quoted_in);
  gboolean may_quote = source == member || !source->is_restricted;
  MatchCandidate candidate = {
    .bug = member->id,
    .outcome = claim->outcome,
    .basis = claim->basis,
    .confidence = claim->confidence,
    .line = g_strdup (claim->line),
    .line_number = claim->line_number,
    .signature = may_quote ? g_strdup (claim->signature) : line_text_dup (claim->line),
    .quote = may_quote ? quote_dup (claim) : NULL,
    .quoted_in = may_quote ? source->id : member->id,
    .comment = may_quote ? claim->comment : IN_SUMMARY,
  };
  return g_memdup2 (&candidate, sizeof candidate);
}

static Match *
match_of_claims (GArray *claims, const char *release)
{
  g_array_sort (claims, claim_compare);
  Match *match = match_new ();
  for (guint i = 0; i < MIN (claims->len, MATCH_MAX_CANDIDATES); i++)
    {
      const Claim *claim = &g_array_index (claims, Claim, i);
      g_ptr_array_add (match->candidates, candidate_new (claim, release));
      match->outcome = MAX (match->outcome, claim->outcome);
      match->n_linked += claim->outcome == MATCH_LINKED;
      match->depends_on_run |= claim->outcome != MATCH_NONE && family_has_clones (claim->family);
    }
  return match;
}

Reading *
matcher_read (const Matcher *matcher, const MatchQuery *query)
{
  Reading *reading = g_new0 (Reading, 1);
  reading->test = query->test != NULL && *query->test != '\0' ? line_of_test (query->test) : NULL;
  reading->lines = lines_of_output (query->text);
  for (guint i = 0; matcher->filter != NULL && i < reading->lines->len; i++)
    if (line_can_be_evidence (line_at (reading->lines, i))
        && matcher->filter (0, line_at (reading->lines, i), matcher->filter_data))
      line_discount (line_at (reading->lines, i));
  if (reading->test == NULL && !query->is_one_fault)
    reading->faults = faults_find (reading->lines);
  else
    {
      reading->faults = g_ptr_array_new_with_free_func ((GDestroyNotify)fault_free);
      g_ptr_array_add (reading->faults,
                       fault_new (reading->test != NULL ? query->test : NULL, reading->lines));
    }
  return reading;
}

void
reading_free (Reading *reading)
{
  g_clear_pointer (&reading->test, line_free);
  g_clear_pointer (&reading->profile, profile_free);
  g_ptr_array_unref (reading->faults);
  g_ptr_array_unref (reading->lines);
  g_free (reading);
}

GArray *
matcher_weigh (Matcher *matcher, const MatchQuery *query, Reading *reading, GError **error)
{
  if (query->is_side_line)
    {
      GArray *contenders = ranking_find_line (matcher->ranking, reading->faults, error);
      if (contenders != NULL)
        judgement_weigh_line (contenders);
      return contenders;
    }
  reading->profile =
      profile_of_failure (reading->test, reading->lines, reading->faults, ranking_index (matcher->ranking));
  GArray *contenders =
      ranking_rank (matcher->ranking, reading->profile, reading->faults, query->lists_faint, error);
  if (contenders != NULL)
    judgement_weigh (contenders, lineage_count_matched (matcher->lineage));
  return contenders;
}

Match *
matcher_decide (Matcher *matcher, const MatchQuery *query, Reading *reading, GError **error)
{
  g_autoptr (GArray) contenders = matcher_weigh (matcher, query, reading, error);
  if (contenders == NULL)
    return NULL;
  g_autoptr (GArray) claims = g_array_new (FALSE, FALSE, sizeof (Claim));
  for (guint i = 0; i < contenders->len; i++)
    add_contender (matcher, contender_at (contenders, i), reading->test, claims);

  gboolean depends_on_job = FALSE;
  g_autoptr (GArray) hits =
      search_links_find (matcher->searches, query->test, query->text, reading->lines, query->job);
  for (guint i = 0; i < hits->len; i++)
    {
      const SearchHit *hit = &g_array_index (hits, SearchHit, i);
      if (!add_search_hit (matcher, hits, hit, claims, error))
        return NULL;
      depends_on_job |= hit->search->jobs != NULL;
    }

  Match *match = match_of_claims (claims, query->release);
  match->depends_on_run |= depends_on_job;
  return match;
}

gboolean
matcher_search_finds (Matcher *matcher, const MatchQuery *query, const GArray *bugs)
{
  g_autoptr (GPtrArray) no_lines = g_ptr_array_new ();
  g_autoptr (GArray) hits = search_links_find (matcher->searches, query->test, query->text, no_lines, NULL);
  for (guint i = 0; i < hits->len; i++)
    if (bug_ids_contain (bugs, g_array_index (hits, SearchHit, i).search->bug))
      return TRUE;
  return FALSE;
}
