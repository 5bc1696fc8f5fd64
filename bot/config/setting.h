/* Describes the configuration's keys, so that one reader can check them all and fill plain structs.
 *
 *   static const Setting settings[] = {
 *     { SETTING (LogConfig, budget, SETTING_SIZE), .fallback = "64MiB" },
 *     { SETTING (LogConfig, globs, SETTING_TEXTS), .fallback = "@defaults/log-globs.yaml" },
 *     { 0 },
 *   };
 *   const Section log_section = { settings, sizeof (LogConfig) };
 *
 * The Config owns every value. They never change, so threads share them. */
#pragma once

#include "bot/util/json.h"

#include <stddef.h>

typedef enum
{
  SETTING_TEXT,     /* const char *, or NULL */
  SETTING_PATH,     /* const char *, made absolute from the configuration's folder */
  SETTING_URL,      /* const char *: http or https, with no password and no final slash */
  SETTING_LOCATION, /* const char *: a URL of any scheme, or else a path, each as above */
  SETTING_BOOL,     /* gboolean */
  SETTING_COUNT,    /* gint64, 0 or more */
  SETTING_REAL,     /* double, 0 or more */
  SETTING_FRACTION, /* double from 0 to 1, written 0.05 or 5% */
  SETTING_DURATION, /* gint64 seconds, written 30d */
  SETTING_SIZE,     /* gint64 bytes, written 64MiB or 2GB */
  SETTING_CHOICE,   /* an enum: the index in .choices, whatever the letter case */
  SETTING_TEXTS,    /* GStrv, never NULL; one text counts as a list of one */
  SETTING_MAP,      /* json_object *, never NULL: the site's own keys; every scalar in it is a string */
  SETTING_SECTION,  /* a struct in place, described by .section */
  SETTING_LIST,     /* GPtrArray *, never NULL, of structs described by .section. A `name` must be unique. */
} SettingType;

typedef struct Section Section;

typedef struct
{
  const char *key;
  SettingType type;
  gsize offset;
  const char *fallback; /* YAML for when the key is absent, or @FILE or @FILE#KEY under templates/ */
  gboolean required;
  const char *const *choices;
  const Section *section;
} Setting;

struct Section
{
  const Setting *settings;
  gsize size;
  /* Optional: what the types cannot say. The reader adds the file, the line and the section's name. */
  gboolean (*check) (gconstpointer values, GError **error);
};

/* The key is the field's name. */
#define SETTING(Struct, field, setting_type)                                                                 \
  .key = #field, .type = (setting_type), .offset = offsetof (Struct, field)
#define CHOICES(...) .choices = ((const char *const[]){ __VA_ARGS__, NULL })
