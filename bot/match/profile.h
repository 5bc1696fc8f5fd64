/* A failure's text or a bug's signatures, as lines of weighted terms that are ready to be compared. The terms
 * are words, pairs of adjacent words, source positions, and details. */
#pragma once

#include "bot/match/signature.h"
#include "bot/match/stems.h"

typedef enum
{
  TERM_WORD,
  TERM_NAME, /* a word that names a place or an identity */
  TERM_PAIR,
  TERM_DETAIL, /* a masked version or number. It belongs to no line, and only helps to break ties. */
} TermKind;

typedef struct
{
  Term term;
  guint32 n_bugs; /* that hold it */
  float rarity;
  float weight;      /* of the best line that has it; 0 for a detail */
  guint64 lines;     /* a bit for each of the first PROFILE_LEADING_LINES that has it */
  guint8 kind;       /* TermKind */
  guint8 line_kinds; /* a bit for the SignatureKind of each line that has it */
} ProfileTerm;

typedef struct
{
  const Signature *signature; /* borrowed */
  GArray *words;              /* Word */
  GArray *terms;              /* guint: indexes of the profile's terms, each once */
  double weight;
  double mass; /* the sum of its terms' rarity */
} ProfileLine;

#define PROFILE_LEADING_LINES 64

typedef struct
{
  GArray *lines;      /* ProfileLine, in the order given */
  GArray *terms;      /* ProfileTerm, in order of Term */
  GArray *stems;      /* Stem, of all lines but stack frames, whose many names would drown the rest */
  GArray *topic;      /* Stem, of a bug's summary */
  double mass;        /* the sum of rarity times weight */
  double norm;        /* of the vector of rarity times weight */
  double detail_norm; /* of the vector of the rarity of the details that any bug has */
  guint n_printed;    /* lines of machine output */
} Profile;

#define profile_line(profile, i) (&g_array_index ((profile)->lines, ProfileLine, i))
#define profile_term(profile, i) (&g_array_index ((profile)->terms, ProfileTerm, i))

/* Adds the terms of @signature to @index, for the bug numbered @bug there. */
void profile_index_signature (TermIndex *index, guint bug, const Signature *signature);

/* @signatures, which are distinct and hold no search link, must outlive the result. */
Profile *profile_new (GPtrArray *signatures, const TermIndex *index);
void profile_free (Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Profile, profile_free)
