#include <stdio.h>

int
main (void)
{
  puts ("regbot " REGBOT_VERSION);
  return 0;
}
