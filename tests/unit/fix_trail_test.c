#include "bot/measure/fix_trail.h"

#include <string.h>

/* A text has a letter for each payload, in the order of FixPresence: unknown, absent, present. */
#define LETTERS "?-+"

static Track *
track_held_by (const char *payloads)
{
  Track *track =
      track_new (change_new ("https://git.example.com/org/name", "abcdef0", 0, "a"), FIX_FROM_PERSON);
  track->held = g_new0 (FixPresence, strlen (payloads));
  for (gsize i = 0; payloads[i] != '\0'; i++)
    track->held[i] = strcspn (LETTERS, (char[]){ payloads[i], 0 });
  return track;
}

static GPtrArray *
one_stream (gsize count)
{
  GPtrArray *payloads = g_ptr_array_new_with_free_func ((GDestroyNotify)payload_free);
  for (gsize i = 0; i < count; i++)
    {
      g_autofree char *name = g_strdup_printf ("4.6.%zu", i);
      g_ptr_array_add (payloads, payload_new (name, "source"));
    }
  return payloads;
}

static void
test_presence (void)
{
  static const struct
  {
    const char *presence, *state, *first;
    const char *fix, *revert, *revert_of_revert, *second_fix;
    gboolean second_is_copy;
  } cases[] = {
    { "--++", "present", "4.6.2", "--++" },
    { "----", "absent", NULL, "----" },
    { "????", "unknown", NULL, "????" },
    { "-?++", "present", "4.6.2", "-?++" },
    { "----", "reverted", NULL, "-+++", .revert = "---+" },
    { "----", "reverted", NULL, "-+++", .revert = "----" },
    { "-+-+", "present", "4.6.3", "-+++", .revert = "--++", .revert_of_revert = "---+" },
    { "---+", "present", "4.6.3", "-+++", .second_fix = "---+" },
    { "-+++", "present", "4.6.1", "-+++", .second_fix = "---+", .second_is_copy = TRUE },
    { "--++", "present", "4.6.2", "----", .second_fix = "--++", .second_is_copy = TRUE },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FixTrail) trail = fix_trail_new ();
      trail->payloads = one_stream (strlen (cases[i].fix));
      Track *fix = track_held_by (cases[i].fix);
      g_ptr_array_add (trail->tracks, fix);
      if (cases[i].revert != NULL)
        g_ptr_array_add (fix->reverts, track_held_by (cases[i].revert));
      if (cases[i].revert_of_revert != NULL)
        g_ptr_array_add (((Track *)fix->reverts->pdata[0])->reverts,
                         track_held_by (cases[i].revert_of_revert));
      if (cases[i].second_fix != NULL)
        {
          Track *second = track_held_by (cases[i].second_fix);
          second->copy_of = cases[i].second_is_copy ? fix : NULL;
          g_ptr_array_add (trail->tracks, second);
        }
      fix_trail_settle (trail);

      g_autoptr (GString) presence = g_string_new (NULL);
      for (guint p = 0; p < trail->payloads->len; p++)
        g_string_append_c (presence,
                           LETTERS[fix_trail_presence (trail, ((Payload *)trail->payloads->pdata[p])->name)]);
      g_test_message ("case %zu", i);
      g_assert_cmpstr (presence->str, ==, cases[i].presence);
      g_assert_cmpstr (g_array_index (trail->streams, FixInStream, 0).state, ==, cases[i].state);
      g_assert_cmpstr (fix_trail_first_payload (trail, NULL), ==, cases[i].first);
      g_assert_cmpint (fix_trail_is_reverted (trail), ==, g_str_equal (cases[i].state, "reverted"));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/fix-trail/presence", test_presence);
  return g_test_run ();
}
