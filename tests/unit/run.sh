#!/bin/sh
# Runs GLib test programs, shows the output of those that fail, and adds up their cases.
passed=0 failed=0
for program; do
  if output=$("$program" --tap 2>&1); then
    passed=$((passed + $(printf '%s\n' "$output" | grep -c '^ok ')))
  else
    printf '%s\nFAILED: %s\n' "$output" "$program"
    failed=$((failed + 1))
  fi
done
echo "unit: $passed passed, $failed failed"
[ "$failed" -eq 0 ]
