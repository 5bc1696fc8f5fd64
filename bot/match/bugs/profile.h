/* A failure's lines or a bug's, as weighted terms that are ready to be compared. The terms are words, pairs
 * of adjacent words, source positions, details and stems. */
#pragma once

#include "bot/match/bugs/passage.h"
#include "bot/match/bugs/term_index.h"

typedef enum
{
  TERM_WORD,
  TERM_NAME, /* a word that names a place or an identity */
  TERM_PAIR,
  /* These belong to no line: */
  TERM_DETAIL, /* a version or a number, which only helps to break ties */
  TERM_STEM,
} TermKind;

typedef struct
{
  Term term;
  guint32 n_bugs;    /* that hold it; in a bug's profile, a guess */
  float rarity;      /* likewise */
  float weight;      /* of the best line that has it */
  guint64 lines;     /* a bit for each of the first PROFILE_LEADING_LINES that has it */
  guint8 kind;       /* TermKind */
  guint8 line_kinds; /* a bit for the LineKind of each line that has it */
} ProfileTerm;

typedef struct
{
  const Line *line;       /* borrowed, like the passage */
  const Passage *passage; /* NULL in a failure */
  gboolean is_cause;
  guint first_term, n_terms; /* in Profile.line_terms */
  double weight;
  double mass; /* the sum of its terms' rarity */
} ProfileLine;

#define PROFILE_LEADING_LINES 64

typedef struct
{
  GArray *lines;      /* ProfileLine; of a failure, the most telling first */
  GArray *terms;      /* ProfileTerm, in order of Term */
  guint *line_terms;  /* indexes of those */
  GArray *topic;      /* Term: the stems of a bug's summary, sorted */
  double mass;        /* the sum of rarity times weight, over the terms of lines */
  double norm;        /* of the vector of the same */
  double detail_norm; /* of the vector of the rarity of the details that any bug has */
  double stem_norm;   /* of the vector of profile_stem_value () */
} Profile;

#define profile_line(profile, i) (&g_array_index ((profile)->lines, ProfileLine, i))
#define profile_term(profile, i) (&g_array_index ((profile)->terms, ProfileTerm, i))

/* Appends the Terms under which a bug that has @line is indexed. */
void profile_list_terms (const Line *line, GArray *terms);

/* @test is a LINE_TEST or NULL, and @faults (Fault) share their lines. All must outlive the result. */
Profile *profile_of_failure (const Line *test, GPtrArray *lines, GPtrArray *faults, TermIndex *index);

/* It asks the index about no term, since a bug has thousands. @passages must outlive the result. */
Profile *profile_of_bug (GPtrArray *passages, const TermIndex *index);

void profile_free (Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Profile, profile_free)

double profile_stem_value (const ProfileTerm *stem);
