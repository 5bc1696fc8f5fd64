#include "bot/match/likeness.h"

#include <math.h>

#define HAS(term, kind) (((term)->kinds >> SIGNATURE_##kind) & 1)

static double
share (double part, double whole)
{
  return whole > 0 ? part / whole : 0;
}

const LinePair *
likeness_evidence (const Likeness *likeness)
{
  gboolean texts_agree = likeness->alignment.cause + likeness->alignment.places >= 2;
  return texts_agree || likeness->text.worth >= likeness->test.worth ? &likeness->text : &likeness->test;
}

void
likeness_measure (const Profile *failure, const Profile *bug, Likeness *out)
{
  *out = (Likeness){ 0 };
  double *f = out->features;
  g_autofree const ProfileTerm **partners = g_new0 (const ProfileTerm *, bug->terms->len);
  double all = 0, known = 0, msg = 0, frames = 0, names = 0, wq = 0, tests = 0, fq = 0;
  double line_found[PROFILE_LEADING_LINES] = { 0 };
  for (guint i = 0, j = 0; i < failure->terms->len; i++)
    {
      const ProfileTerm *t = profile_term (failure, i);
      while (j < bug->terms->len && profile_term (bug, j)->term < t->term)
        j++;
      const ProfileTerm *b =
          j < bug->terms->len && profile_term (bug, j)->term == t->term ? profile_term (bug, j) : NULL;
      double m = t->rarity * t->weight;
      all += m;
      known += t->n_bugs ? m * t->rarity : 0;
      msg += HAS (t, MESSAGE) * t->rarity * t->rarity;
      gboolean fr = t->kinds == 1 << SIGNATURE_FRAME;
      frames += fr * t->rarity * t->rarity;
      names += t->role ? t->rarity : 0;
      wq += t->is_pair ? 0 : m * m;
      if (b == NULL)
        {
          if (t->role && HAS (t, TEST) && (t->kinds != 1 << SIGNATURE_TEST))
            f[FEATURE_TEST_NAME_MISSING] = MAX (f[FEATURE_TEST_NAME_MISSING], t->rarity);
          continue;
        }
      partners[j] = t;
      f[FEATURE_COSINE] += m * b->rarity * b->weight;
      f[FEATURE_WORD_COSINE] += t->is_pair ? 0 : m * b->rarity * b->weight;
      f[FEATURE_COVERAGE] += m;
      f[FEATURE_KNOWN_COVERAGE] += m * t->rarity;
      f[FEATURE_MESSAGE_COVERAGE] += HAS (t, MESSAGE) * t->rarity * t->rarity;
      f[FEATURE_FRAME_COVERAGE] += fr * t->rarity * t->rarity;
      f[FEATURE_RARE_SHARED] += pow (t->rarity, 4) * t->weight * b->weight;
      f[FEATURE_NAME_COVERAGE] += t->role ? t->rarity : 0;
      if (t->is_source_line)
        f[FEATURE_SOURCE_LINE] = MAX (f[FEATURE_SOURCE_LINE], m * t->rarity);
      for (guint64 bits = t->lines; bits; bits &= bits - 1)
        line_found[__builtin_ctzll (bits)] += t->rarity;
    }
  (void)tests;
  (void)fq;
  double wb = 0, bn = 0, bnf = 0, bm = 0, bmf = 0, bf = 0;
  for (guint j = 0; j < bug->terms->len; j++)
    {
      const ProfileTerm *b = profile_term (bug, j);
      wb += b->is_pair ? 0 : pow (b->rarity * b->weight, 2);
      bf += HAS (b, FRAME) * b->rarity * b->rarity;
      if (b->role)
        bn += b->rarity * b->weight, bnf += partners[j] ? b->rarity * b->weight : 0;
      if (HAS (b, MESSAGE))
        bm += b->rarity * b->rarity, bmf += partners[j] ? b->rarity * b->rarity : 0;
    }
  f[FEATURE_BUG_NAME_COVERAGE] = share (bnf, bn + 1);
  f[FEATURE_BUG_MESSAGE_COVERAGE] = share (bmf, bm + 1);
  f[FEATURE_COSINE] = share (f[FEATURE_COSINE], failure->norm * bug->norm);
  f[FEATURE_WORD_COSINE] = share (f[FEATURE_WORD_COSINE], sqrt (wq * wb));
  f[FEATURE_COVERAGE] = share (f[FEATURE_COVERAGE], all);
  f[FEATURE_KNOWN_COVERAGE] = share (f[FEATURE_KNOWN_COVERAGE], known);
  f[FEATURE_MESSAGE_COVERAGE] = share (f[FEATURE_MESSAGE_COVERAGE], msg);
  f[FEATURE_FRAME_COSINE] = share (f[FEATURE_FRAME_COVERAGE], sqrt ((frames + 2) * (bf + 2)));
  f[FEATURE_FRAME_COVERAGE] = share (f[FEATURE_FRAME_COVERAGE], frames + 2);
  f[FEATURE_RARE_SHARED] = log1p (f[FEATURE_RARE_SHARED]);
  f[FEATURE_NAME_MISSING] = log1p (names - f[FEATURE_NAME_COVERAGE]);
  f[FEATURE_NAME_COVERAGE] = share (f[FEATURE_NAME_COVERAGE], names + 1);
  f[FEATURE_BUG_SIZE] = log1p (bug->norm);
  f[FEATURE_FAILURE_SIZE] = log1p (failure->norm);

  guint n = MIN (failure->lines->len, PROFILE_LEADING_LINES);
  double best_dice[PROFILE_LEADING_LINES] = { 0 }, best = 0;
  double dot = 0, norm = 0;
  g_autofree int *seen = g_new0 (int, bug->terms->len);
  for (guint j = 0; j < bug->lines->len; j++)
    {
      const ProfileLine *line = profile_line (bug, j);
      double shared[PROFILE_LEADING_LINES] = { 0 }, found = 0;
      int passage = line->signature->comment + 2;
      for (guint k = 0; k < line->terms->len; k++)
        {
          guint index = g_array_index (line->terms, guint, k);
          const ProfileTerm *t = partners[index], *b = profile_term (bug, index);
          if (seen[index] != passage)
            {
              seen[index] = passage;
              norm += pow (b->rarity * line->weight, 2);
              dot += t ? b->rarity * line->weight * t->rarity * t->weight : 0;
            }
          if (t == NULL)
            continue;
          found += b->rarity;
          for (guint64 bits = t->lines; bits; bits &= bits - 1)
            shared[__builtin_ctzll (bits)] += MIN (t->rarity, b->rarity);
        }
      if (j + 1 == bug->lines->len || line[1].signature->comment != line->signature->comment)
        {
          f[FEATURE_PASSAGE] = MAX (f[FEATURE_PASSAGE], share (dot, sqrt (norm + 1) * failure->norm));
          dot = norm = 0;
        }
      if (line->signature->comment == SIGNATURE_IN_SUMMARY)
        {
          f[FEATURE_SUMMARY] = MAX (f[FEATURE_SUMMARY], share (found, line->mass + 1));
          f[FEATURE_SUMMARY_MASS] = MAX (f[FEATURE_SUMMARY_MASS], log1p (found));
        }
      if (line->signature->kind == SIGNATURE_MESSAGE)
        f[FEATURE_BUG_KEY] = MAX (f[FEATURE_BUG_KEY], share (found, line->mass + 3));
      for (guint i = 0; i < n; i++)
        {
          const ProfileLine *own = profile_line (failure, i);
          double dice = share (2 * shared[i], own->mass + line->mass);
          if ((own->signature->kind == SIGNATURE_TEST || line->signature->kind == SIGNATURE_TEST)
              && shared[i] * sqrt (dice) * own->weight > out->test.worth)
            out->test = (LinePair){ own, line, shared[i] * sqrt (dice) * own->weight };
          if (own->signature->kind == SIGNATURE_TEST)
            {
              f[FEATURE_SAME_TEST] = MAX (f[FEATURE_SAME_TEST], dice * dice);
              if (line->signature->kind == SIGNATURE_TEST)
                f[FEATURE_OTHER_TEST] = 1;
              continue;
            }
          if (line->signature->kind == SIGNATURE_TEST)
            continue;
          best_dice[i] = MAX (best_dice[i], dice);
          double worth = shared[i] * sqrt (dice) * own->weight;
          if (worth > best)
            {
              out->text.worth = best = worth;
              out->text.failure = own;
              out->text.bug = line;
              f[FEATURE_LINE_DICE] = dice * own->weight;
            }
        }
    }
  f[FEATURE_OTHER_TEST] *= 1 - f[FEATURE_SAME_TEST];
  f[FEATURE_LINE_MASS] = log1p (best);
  double key = 0, total = 0;
  gboolean first = TRUE;
  for (guint i = 0; i < n; i++)
    {
      const ProfileLine *own = profile_line (failure, i);
      if (own->signature->kind == SIGNATURE_TEST)
        continue;
      double importance = own->mass * own->weight;
      total += importance;
      f[FEATURE_LINES_COVERAGE] += importance * best_dice[i] * best_dice[i];
      if (first && own->signature->kind == SIGNATURE_MESSAGE && own->mass > 4)
        first = FALSE, f[FEATURE_FIRST_DICE] = best_dice[i];
      if (importance > key)
        {
          key = importance;
          f[FEATURE_KEY_DICE] = best_dice[i];
          f[FEATURE_KEY_COVERAGE] = line_found[i] / own->mass;
        }
    }
  f[FEATURE_LINES_COVERAGE] = share (f[FEATURE_LINES_COVERAGE], total);
  if (out->text.failure == NULL)
    return;
  Alignment a = out->alignment = alignment_of (out->text.failure->words, out->text.bug->words);
  f[FEATURE_CAUSE] = log1p (a.cause);
  f[FEATURE_DIVERGES] = log1p (MIN (a.failure.after, a.bug.after));
  f[FEATURE_INSIDE] = log1p (MIN (a.failure.inside, a.bug.inside));
  f[FEATURE_OTHER_PLACE] = a.failure.places && a.bug.places;
  f[FEATURE_OTHER_IDENTITY] = a.failure.identities && a.bug.identities;
}
