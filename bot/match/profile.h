/* A failure's text or a bug's signatures, as lines of weighted terms that are ready to be compared. */
#pragma once

#include "bot/match/signature.h"
#include "bot/match/term_index.h"

typedef struct
{
  Term term;
  guint32 n_bugs; /* that hold it */
  float rarity;
  float weight; /* of the best line that has it */
  guint8 role;  /* WordRole */
  guint8 kinds; /* a bit for the SignatureKind of each line that has it */
  guint8 is_pair : 1, is_source_line : 1;
  guint64 lines; /* a bit for each of the first PROFILE_LEADING_LINES that has it */
} ProfileTerm;

typedef struct
{
  const Signature *signature; /* borrowed */
  guint position;             /* among the signatures given */
  GArray *words;              /* Word */
  GArray *terms;              /* guint: indexes of the profile's terms, each once */
  double weight;              /* of its kind of line */
  double mass;                /* the sum of its terms' rarity */
} ProfileLine;

#define PROFILE_LEADING_LINES 64

typedef struct
{
  GArray *lines; /* ProfileLine, in the order given */
  GArray *terms; /* ProfileTerm, in order of Term */
  double norm;   /* of the vector of rarity times weight */
} Profile;

#define profile_line(profile, i) (&g_array_index ((profile)->lines, ProfileLine, i))
#define profile_term(profile, i) (&g_array_index ((profile)->terms, ProfileTerm, i))

/* Adds the terms of @signature to @index, for the bug numbered @bug there. */
void profile_index_signature (TermIndex *index, guint bug, const Signature *signature);

/* @signatures, which are distinct and hold no search link, must outlive the result. */
Profile *profile_new (GPtrArray *signatures, const TermIndex *index);
void profile_free (Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Profile, profile_free)
