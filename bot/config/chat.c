#include "bot/config/chat.h"

static const Setting settings[] = {
  { 0 },
};

const Section chat_section = { settings, sizeof (ChatConfig) };
