# The default of logs.globs. Each glob may use half of the budget that those before it left.
- /build-log*.txt
- /consoleText
- nodes/*/journal
- build-log.txt
- pods/*.log
- nodes/*/journal-previous
- "*.log"
- /*.txt
- /*.out
