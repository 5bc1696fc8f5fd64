/* The input is a bug's description, and then the failure that is matched against that bug. */
#include "bot/match/matcher.h"

#include <string.h>

#define MATCHED_EVERY 16 /* building a matcher costs far more than reading a comment */

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static Family *
family_with (char *description)
{
  g_autoptr (Bug) bug = bug_new_inaccessible (1);
  bug_add_comment (bug, &(BugComment){ .text = description });
  g_autoptr (GPtrArray) members = g_ptr_array_new ();
  g_ptr_array_add (members, bug);
  Family *family = family_new (members, 0);
  for (guint i = 0; i < family->signatures->len; i++)
    {
      const Signature *signature = family->signatures->pdata[i];
      g_assert (*signature->text != '\0' && strchr (signature->text, '\n') == NULL);
      g_assert (g_utf8_validate (signature->text, -1, NULL) && g_utf8_validate (signature->quote, -1, NULL));
    }
  return family;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *)data : "", size);
  g_autofree char *description = g_utf8_make_valid (text, -1);
  g_autoptr (Family) family = family_with (description);
  if (size % MATCHED_EVERY != 0)
    return 0;

  GPtrArray *families = g_ptr_array_new_with_free_func ((GDestroyNotify)family_free);
  g_ptr_array_add (families, g_steal_pointer (&family));
  g_autoptr (Matcher) matcher = matcher_new (families, 0.75, NULL);

  g_autoptr (Match) match =
      matcher_decide (matcher, &(MatchQuery){ .text = text, .job = "e2e", .lists_faint = TRUE });
  g_assert ((match->outcome == MATCH_LINKED) == (match->n_linked > 0));
  const MatchCandidate *first = match_candidate (match, 0);
  g_assert (first == NULL || (first->confidence >= 0 && first->confidence <= 1 && first->line != NULL));
  return 0;
}
