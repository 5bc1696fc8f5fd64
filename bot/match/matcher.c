#include "bot/match/matcher.h"

#include "bot/match/failure_lines.h"
#include "bot/match/judgement.h"
#include "bot/match/search_links.h"
#include "bot/read/mask.h"

#define CANDIDATE_CONFIDENCE 0.2
#define MAX_SEARCHES_ALIKE 2 /* a line that the searches of more bugs find is a symptom that they share */
#define SAME_TEST_LIKENESS 0.6

struct Matcher
{
  GPtrArray *families;
  Ranking *ranking;
  SearchLinks *searches;
  double link_confidence;
  RoutineCheck is_routine;
  gpointer routine_data;
};

/* A family's case, before it is put in words. */
typedef struct
{
  const Family *family;
  double confidence;
  MatchOutcome outcome;
  const char *line;
  guint line_number;
  const Signature *source;
} Finding;

Matcher *
matcher_new (GPtrArray *families, double link_confidence, GError **error)
{
  g_autoptr (Matcher) matcher = g_new0 (Matcher, 1);
  matcher->families = families;
  matcher->link_confidence = link_confidence;
  matcher->ranking = ranking_new (families);
  matcher->searches = search_links_new (families, error);
  return matcher->searches != NULL ? g_steal_pointer (&matcher) : NULL;
}

void
matcher_free (Matcher *matcher)
{
  g_clear_pointer (&matcher->searches, search_links_free);
  ranking_free (matcher->ranking);
  g_ptr_array_unref (matcher->families);
  g_free (matcher);
}

void
matcher_set_routine_check (Matcher *matcher, RoutineCheck check, gpointer data)
{
  matcher->is_routine = check;
  matcher->routine_data = data;
  ranking_set_routine_check (matcher->ranking, check, data);
}

static void
add_contender (const Matcher *matcher, const Contender *contender, GArray *findings)
{
  const Likeness *likeness = &contender->likeness;
  Finding finding = { matcher->families->pdata[contender->family], contender->confidence };
  if (contender->is_quoted)
    finding.confidence = MAX (finding.confidence, QUOTED_CONFIDENCE);
  if (contender->is_faint)
    finding.outcome = MATCH_NONE;
  else if (contender->may_link && finding.confidence >= matcher->link_confidence)
    finding.outcome = MATCH_LINKED;
  else if (finding.confidence >= CANDIDATE_CONFIDENCE
           || likeness->features[FEATURE_SAME_TEST] >= SAME_TEST_LIKENESS)
    finding.outcome = MATCH_CANDIDATES;

  const LinePair *pair = judgement_evidence (contender);
  if (pair->bug == NULL)
    return;
  finding.line = pair->failure->signature->quote;
  finding.line_number = pair->failure->signature->comment;
  finding.source = pair->bug->signature;
  g_array_append_val (findings, finding);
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

static void
add_search_hit (const Matcher *matcher, GArray *hits, const SearchHit *hit, GArray *findings)
{
  gboolean is_sure = hit->is_telling && count_searches_alike (hits, hit) <= MAX_SEARCHES_ALIKE;
  Finding finding = { matcher->families->pdata[hit->family],
                      is_sure ? QUOTED_CONFIDENCE : CANDIDATE_CONFIDENCE, .line = hit->line,
                      .line_number = hit->line_number, .source = hit->search };
  finding.outcome = finding.confidence >= matcher->link_confidence ? MATCH_LINKED : MATCH_CANDIDATES;
  for (guint i = 0; i < findings->len; i++)
    {
      Finding *earlier = &g_array_index (findings, Finding, i);
      if (earlier->family != finding.family)
        continue;
      if (finding.outcome > earlier->outcome)
        *earlier = finding;
      return;
    }
  g_array_append_val (findings, finding);
}

/* Links, then candidates, then the rest. The sort is stable, so the ranking's order holds within each. */
static int
finding_compare (gconstpointer a, gconstpointer b)
{
  return (int)((const Finding *)b)->outcome - (int)((const Finding *)a)->outcome;
}

static MatchCandidate *
candidate_new (const Finding *finding, const char *release)
{
  const Member *member = family_pick (finding->family, release);
  const Member *source = family_member (finding->family, finding->source->bug);
  gboolean may_quote = source == member || !source->is_restricted;
  MatchCandidate *candidate = g_new0 (MatchCandidate, 1);
  candidate->bug = member->id;
  candidate->outcome = finding->outcome;
  candidate->confidence = finding->confidence;
  candidate->line = g_strdup (finding->line);
  candidate->line_number = finding->line_number;
  candidate->signature = may_quote ? g_strdup (finding->source->text) : mask_line_dup (finding->line, -1);
  candidate->quote = may_quote ? g_strdup (finding->source->quote) : NULL;
  candidate->quoted_in = may_quote ? source->id : member->id;
  candidate->comment = may_quote ? finding->source->comment : MATCH_IN_SUMMARY;
  return candidate;
}

static void
candidate_free (gpointer data)
{
  MatchCandidate *candidate = data;
  g_free (candidate->line);
  g_free (candidate->signature);
  g_free (candidate->quote);
  g_free (candidate);
}

static Match *
match_new (GArray *findings, const char *release)
{
  Match *match = g_new0 (Match, 1);
  match->candidates = g_ptr_array_new_with_free_func (candidate_free);
  for (guint i = 0; i < MIN (findings->len, MATCH_MAX_CANDIDATES); i++)
    {
      const Finding *finding = &g_array_index (findings, Finding, i);
      g_ptr_array_add (match->candidates, candidate_new (finding, release));
      match->outcome = MAX (match->outcome, finding->outcome);
      match->n_linked += finding->outcome == MATCH_LINKED;
      match->depends_on_run |= finding->outcome != MATCH_NONE && family_has_clones (finding->family);
    }
  return match;
}

Match *
matcher_decide (Matcher *matcher, const MatchQuery *query)
{
  g_autoptr (GPtrArray) lines = failure_lines_read (query, matcher->is_routine, matcher->routine_data);
  g_autoptr (Profile) failure = profile_new (lines, ranking_index (matcher->ranking));
  g_autoptr (GArray) contenders = ranking_rank (matcher->ranking, failure, query->lists_faint);
  judgement_weigh (failure, contenders, matcher->families->len);

  g_autoptr (GArray) findings = g_array_new (FALSE, FALSE, sizeof (Finding));
  for (guint i = 0; i < contenders->len; i++)
    add_contender (matcher, &g_array_index (contenders, Contender, i), findings);

  gboolean depends_on_job = FALSE;
  g_autoptr (GArray) hits =
      search_links_find (matcher->searches, query, matcher->is_routine, matcher->routine_data);
  for (guint i = 0; i < hits->len; i++)
    {
      const SearchHit *hit = &g_array_index (hits, SearchHit, i);
      add_search_hit (matcher, hits, hit, findings);
      depends_on_job |= hit->search->jobs != NULL;
    }

  g_array_sort (findings, finding_compare);
  Match *match = match_new (findings, query->release);
  match->depends_on_run |= depends_on_job;
  return match;
}

const MatchCandidate *
match_candidate (const Match *match, guint rank)
{
  return rank < match->candidates->len ? match->candidates->pdata[rank] : NULL;
}

const char *
match_outcome_name (MatchOutcome outcome)
{
  static const char *const names[] = { "none", "candidates", "linked" };
  return names[outcome];
}

void
match_free (Match *match)
{
  g_ptr_array_unref (match->candidates);
  g_free (match);
}

struct MatchReach
{
  Matcher *matcher;
  gboolean *is_changed; /* by family */
};

MatchReach *
match_reach_new (Matcher *matcher, const BugId *bugs, gsize n_bugs)
{
  g_autoptr (GHashTable) wanted = g_hash_table_new (g_int64_hash, g_int64_equal);
  for (gsize i = 0; i < n_bugs; i++)
    g_hash_table_add (wanted, (gpointer)&bugs[i]);

  MatchReach *reach = g_new0 (MatchReach, 1);
  reach->matcher = matcher;
  reach->is_changed = g_new0 (gboolean, matcher->families->len);
  for (guint i = 0; i < matcher->families->len; i++)
    {
      GArray *members = ((const Family *)matcher->families->pdata[i])->members;
      for (guint j = 0; j < members->len; j++)
        reach->is_changed[i] |= g_hash_table_contains (wanted, &g_array_index (members, Member, j).id);
    }
  return reach;
}

gboolean
match_reach_covers (MatchReach *reach, const MatchQuery *query)
{
  Matcher *matcher = reach->matcher;
  g_autoptr (GArray) hits = search_links_find (matcher->searches, query, NULL, NULL);
  for (guint i = 0; i < hits->len; i++)
    if (reach->is_changed[g_array_index (hits, SearchHit, i).family])
      return TRUE;

  g_autoptr (GPtrArray) lines = failure_lines_read (query, NULL, NULL);
  g_autoptr (Profile) failure = profile_new (lines, ranking_index (matcher->ranking));
  return ranking_touches (matcher->ranking, failure, reach->is_changed);
}

void
match_reach_free (MatchReach *reach)
{
  g_free (reach->is_changed);
  g_free (reach);
}
