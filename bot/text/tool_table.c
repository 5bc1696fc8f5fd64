/* What each tool prints. A line that no rule knows is judged by its words, and by what the site teaches. */
#include "bot/text/tool_table.h"

#define NAME(pattern) "(?<name>" pattern ")"
#define FILE_(pattern) "(?<file>" pattern ")"
#define REST "(?<message>.+)"
#define PATH "[^\\s:()]+"
#define EXCEPTION                                                                                            \
  "(?:(?:\\w+(?:[.$\\\\]|::))*(?:[A-Z]\\w*(?:Error|Failure|Interrupt)|(?:[A-Z]\\w*)?(?:Exception|"           \
  "Throwable))|(?:\\w+::)+Error)\\b"
#define STEP_ENDED(noun)                                                                                     \
  "(?:E {3,})?(?<message>(?i:.{0,80}\\b(?:command|process|stage|step|script|task)\\b.* "                     \
  "(?:returned|exited|ended|finished|failed)"                                                                \
  "(?: with)?(?: non-zero)?(?: exit| return| error)?)" noun ":? \\d+\\.?)$"

#define CARGO_TEST NAME (".+?") "(?: \\(line \\d+\\))?(?: - (?:should panic|compile(?: fail)?))?"
#define NEXTEST_CASE " \\[[ \\d.>]+s\\] (?:\\([ \\d/─]+\\) )?\\S+ +" NAME ("\\S+") "$"
#define MESON_CASE "\\d+/\\d+ (?:\\S+ / )?" NAME ("\\S.*?") " +"
#define JUNIT_BRANCH "(?:[│|] +)*(?:[├└]─|[+']--) "

#define STARTS LINE_TEST, TRAIT_STARTS
#define FAILS LINE_TEST, TRAIT_FAILS
#define FAILS_BECAUSE LINE_TEST, TRAIT_FAILS | TRAIT_INTRODUCES
#define LISTS_FAILED LINE_TEST, TRAIT_FAILS | TRAIT_ENDS
#define RECAPS LINE_TEST, TRAIT_FAILS | TRAIT_ENDS | TRAIT_RECAP
#define PASSES LINE_TEST, TRAIT_PASSES
#define VERDICT LINE_MESSAGE, TRAIT_VERDICT
#define BUILD_ERROR LINE_MESSAGE, TRAIT_VERDICT | TRAIT_BUILD
#define CRASH LINE_MESSAGE, TRAIT_VERDICT | TRAIT_CRASH
#define DETAIL LINE_DETAIL, 0
#define FRAME LINE_FRAME, 0
#define SOURCE LINE_SOURCE, 0
#define TALK LINE_SCAFFOLD, 0
#define TRACE LINE_SCAFFOLD, TRAIT_TRACE
#define INTRODUCES LINE_SCAFFOLD, TRAIT_INTRODUCES
#define SUMMARY LINE_SCAFFOLD, TRAIT_ENDS
#define STEP_FAILED LINE_MESSAGE, TRAIT_GIVES_UP | TRAIT_MINOR
#define CAUSED_BY LINE_MESSAGE, TRAIT_VERDICT | TRAIT_CAUSED_BY
#define GIVES_UP LINE_SCAFFOLD, TRAIT_ENDS | TRAIT_GIVES_UP

/* clang-format off */
const ToolRule tool_rules[] = {
  /* Prow and ci-operator */
  { GIVES_UP, "\\{\"component\":\"(?:entrypoint|sidecar)\"" },
  { GIVES_UP, "error: failed to execute wrapped command|Container \\S+ exited with code \\d+" },
  { GIVES_UP, "(?:\\* )?(?:could not run steps: |\"\\S+\" pod |Step \\S+ failed).*(?:ContainerFailed|failed after [\\dhms.]+\\.?$)" },
  { GIVES_UP, "Some steps failed|Step \\S+ failed after|Step phase \\w+ failed|Reporting job state|Ginkgo exit error \\d+" },
  { GIVES_UP, "(?:Suite run returned error|error running options|error(?:: error running a test suite)?): (?:\\d+ (?:blocking )?fail|failed due to a MonitorTest)" },
  { GIVES_UP, "openshift cluster install failed (?:overall|with \\w+)" },
  { GIVES_UP, ".*Some tests failed aggregation", "aggregation" },
  { GIVES_UP, "(?:fail \\[\\S+\\]: )?Interrupted(?: by (?:User|Other Ginkgo Process))?$" },
  { TALK, "Link to (?:step|job) on registry info site|Logs for container \\S+ in pod|Found \\d+ events for Pod" },
  { TALK, "\\{? *\\d+ (?:unexpected|unwelcome but acceptable) clusteroperator state transitions" },
  { TALK, "\\{? *\\d+ (?:events happened too frequently|tests failed during this blip)" },
  { LINE_OUTPUT, TRAIT_MINOR, "error: non-fatal" },
  { LINE_OUTPUT, 0, "\\* \\S+Z \\d+x [\\w-]*: " REST },
  { LINE_SCAFFOLD, TRAIT_TRACE | TRAIT_INTRODUCES, "Error running \\S*(?:oc|kubectl) .*:$" },
  { LINE_TEST, TRAIT_FAILS | TRAIT_ENDS | TRAIT_RENAMES, "failed: \\(\\S+\\) \\S+ \"" NAME (".+") "\"$" },
  { PASSES, "(?:passed|skipped): \\(\\S+\\) \\S+ \"" NAME (".+") "\"$" },
  { TALK, "started: \\(?\\d+/\\d+/\\d+" },
  /* An aggregated job counts its child runs, and says nothing of why they failed. */
  { VERDICT, "(?:Message: )?Passed \\d+ times, failed \\d+ times, skipped \\d+ times: (?<message>we require at least \\d+ attempts.*)" },
  { LINE_SCAFFOLD, TRAIT_ENDS | TRAIT_SOURCE_NEXT, "(?:Message: |summary: '?)?(?:Failed: )?Passed \\d+ times, failed \\d+ times" },
  { FAILS, "Test Failed! suite=\\[.*?\\], testCase=" NAME (".+") },
  { LINE_SCAFFOLD, TRAIT_SOURCE_UNTIL, "(?:name: ['\"[]|testsuitename: |(?:passes|skips):(?: \\[\\])?$|failures: \\[\\]$|(?:- )?jobrunid: |humanurl: |gcsartifacturl: )" },

  /* Jenkins, GitHub Actions and GitLab */
  { GIVES_UP, "Build step '.*' (?:marked build as|changed build result)|Finished: (?:FAILURE|UNSTABLE|ABORTED)" },
  { GIVES_UP, "(?:hudson.AbortException: )?script returned exit code|Stage \".*\" skipped due to" },
  { GIVES_UP, "(?:Error: )?(?:Process completed with|The process '.*' failed with) exit code|Job failed(?: \\(.*\\))?: " },
  { TALK, "\\[Pipeline\\] |##\\[(?:end)?group\\]|section_(?:start|end):|Post job cleanup|Cleaning up project" },
  { LINE_SCAFFOLD, TRAIT_TRACE | TRAIT_DIFF, "\\+ (?:actual - expected|expected - actual)(?: \\.\\.\\. Lines skipped)?$" },
  { TRACE, "(?:---|\\+\\+\\+|[-+]) (?i:expected|actual|received|want|got)(?: +[-+] (?:expected|actual|\\d+))?$" },
  /* a diff's head, which is like a shell's trace */
  { SOURCE, "\\[command\\]|> git |\\++(?: |\\(\\S+\\): )(?<! \\+ )[\\w./[]" },

  /* Shells, make, ninja, CMake, npm and Docker */
  { GIVES_UP, "(?i:(?:error:? )?(?:the )?(?:command|process|step|script|job|task|test|build)?.{0,12}"
              "exit(?:ed with)?(?: non-zero)?(?: exit)? (?:status|code):? \\d+\\.?$)" },
  { GIVES_UP, "The command \".*\" (?:failed and )?exited with \\d+" },
  { STEP_FAILED, STEP_ENDED (" status"), " status" },
  { STEP_FAILED, STEP_ENDED (" code"), " code" },
  { STEP_FAILED, STEP_ENDED (" value"), " value" },
  { GIVES_UP, "g?make(?:\\[\\d+\\])?: (?:\\*\\*\\* (?:\\[.*\\] Error|Waiting)|Target .* not remade)" },
  { BUILD_ERROR, "(?:g?make(?:\\[\\d+\\])?|" PATH ":\\d+): \\*\\*\\* (?<message>No rule to make .*?|.*?(?=\\. +Stop))\\.(?: +Stop\\.)?$" },
  { GIVES_UP, "ninja: build stopped|compilation terminated|collect2: error|cc1\\w*: .* treated as errors" },
  { GIVES_UP, "\\d+ (?:warnings? and \\d+ )?errors?(?: generated\\.)?$|clang\\S*: error: linker command failed" },
  { GIVES_UP, "-- Configuring incomplete|npm (?:ERR!|error) (?:code|errno|Test failed|Lifecycle|A complete|path|command|Exit status|Failed at|This is probably|\\S+@\\S+ \\S+: `)" },
  { GIVES_UP, "error Command failed with exit code|(?:ERROR: )?failed to solve: process .* did not complete" },
  { GIVES_UP, PATH ": line \\d+: +\\d+ (?:Alarm clock|Aborted|Killed|Terminated)" },
  { SUMMARY, "FAILED: (?:\\[code=\\d+\\] )?\\S*(?:\\.o|\\.obj|\\.a|\\.so|/\\S*)(?: \\S+)*$|g?make(?:\\[\\d+\\])?: (?:Enter|Leav)ing" },
  { SOURCE, "(?:: && )?(?:/\\S+/)?(?:cc|c\\+\\+|gcc|g\\+\\+|clang\\S*|ccache) .*-[co] " },
  { LINE_MESSAGE, TRAIT_LABELLED, ".*--:--.*?(?<message>curl: \\(\\d+\\) .*)", "curl: (" }, /* after its progress meter */
  { TALK, "\\[ *\\d+(?:%|/\\d+)\\] (?:Building|Compiling|Linking|Built)|ninja: (?:Entering|no work)" },

  /* Compilers and linkers */
  { LINE_SOURCE, 0, "(?:> *)?(?:\\d+|\\+\\+\\+)? *\\|(?: |$|\\+)|[~ ]*\\^[~^ ]*$" },
  { TRACE, PATH ": (?:In (?:member )?function|In instantiation|At top level)|In file included from|from " PATH ":\\d+[,:]$" },
  { TRACE, "(?:" PATH ":\\d+(?::\\d+)?: |= )?(?:note|help): |--> " PATH ":\\d+" },
  { LINE_OUTPUT, TRAIT_MINOR, "(?:" PATH ":\\d+(?::\\d+)?: )?(?<message>warning(?:\\[\\S+\\])?: .*)" },
  { CRASH, FILE_ (PATH) ":\\d+:\\d+: (?<message>runtime error: .*)" },
  { BUILD_ERROR, FILE_ (PATH) ":\\d+(?::\\d+)?: (?<message>(?:fatal )?error: .*)" },
  { BUILD_ERROR, FILE_ (PATH "\\.go") ":\\d+:\\d+: " REST },
  { BUILD_ERROR, FILE_ (PATH "\\.(?:java|kt|scala)") ":\\[\\d+,\\d+\\] " REST },
  { BUILD_ERROR, FILE_ (PATH) "(?:\\(\\d+,\\d+\\):|:\\d+:\\d+ -) (?<message>error [A-Z]+\\d+: .*)" },
  { BUILD_ERROR, ".*?: (?<message>(?:undefined reference to|multiple definition of) .*)", "defin" },
  { BUILD_ERROR, "error\\[E\\d+\\]: |ld(?:\\.\\w+)?: error: " },
  { TRACE, "\\S*ld: \\S+ in function " },
  { LINE_MESSAGE, TRAIT_VERDICT | TRAIT_BUILD | TRAIT_INTRODUCES, "CMake Error" },
  { DETAIL, "(?:symbol|location|required|found|reason): +\\w+ " },

  /* pytest and unittest */
  { SUMMARY, "={3,} .* ={3,}$|!{3,} .* !{3,}$|-+ generated \\w+ file|Ran \\d+ tests? in|FAILED \\((?:failures|errors)=" },
  { LINE_SCAFFOLD, TRAIT_SOURCE_UNTIL | TRAIT_TRACE, "_ _ _ " },
  { LINE_TEST, TRAIT_FAILS | TRAIT_SOURCE_UNTIL, "_+ (?:ERROR (?:at \\w+ of|collecting) )?" NAME ("\\S.*?") " _+$" },
  { RECAPS, "(?:FAILED|ERROR) " NAME ("\\S+\\.py(?:::[^\\s[]+(?:\\[.*?\\])?)?") "(?: - " REST ")?$" },
  { LISTS_FAILED, NAME ("\\S+\\.py::.+?") " (?:FAILED|ERROR)(?: +\\[ *\\d+%\\])?$" },
  { PASSES, NAME ("\\S+\\.py::.+?") " (?:PASSED|SKIPPED|XFAIL)" },
  { FAILS, "(?:FAIL|ERROR)(?: \\[[\\d.]+s\\])?: " NAME ("[\\w.]+") " \\([\\w.]+\\)" },
  { PASSES, NAME ("\\w+") " \\([\\w.]+\\) \\.\\.\\. (?:ok|skipped)" },
  { LISTS_FAILED, NAME ("\\w+") " \\([\\w.]+\\) \\.\\.\\. (?:FAIL|ERROR)" },
  { TALK, "\\S+\\.py [.FEsxX]+(?: +\\[ *\\d+%\\])?$|-+ Captured .* -+$|(?:rootdir|plugins|cachedir|Hint): |platform \\w+ --|collected \\d+" },
  { TRACE, "E[ ^~]*$|(?:E +)?(?:Use -v+ to get|Full diff|\\.\\.\\.Full output truncated|Omitting \\d+ identical|\\? |\\+ +(?:where|and) )" },
  { TRACE, "(?:ImportError while (?:importing|loading)|ImportError: Failed to import test module|collection failure$|failed on (?:setup|teardown) with )" },
  { LINE_FRAME, TRAIT_INNERMOST_LAST | TRAIT_SOURCE_NEXT, "(?:E +)?File \"" FILE_ ("[^\"]+") "\", line \\S+$" },
  { VERDICT, "E {3,}" REST },
  { LINE_SCAFFOLD, TRAIT_TRACE | TRAIT_WRAPPED_IN | TRAIT_SOURCE_UNTIL, "The above exception was the direct cause|During handling of the above" },
  { TRACE, "Traceback(?: \\(most recent call last\\))?:|(?:Current t|T)hread 0x\\w+ \\(most recent call first\\)|\\[Previous line repeated" },
  { LINE_FRAME, TRAIT_INNERMOST_LAST | TRAIT_SOURCE_NEXT, "File \"" FILE_ ("[^\"]+") "\", line \\S+, in " NAME ("\\S+") },
  { FRAME, "File \"" FILE_ ("[^\"]+") "\", line \\d+ in " NAME ("\\S+") },
  { LINE_FRAME, TRAIT_INNERMOST_LAST | TRAIT_SOURCE_UNTIL, FILE_ (PATH "\\.py") ":\\d+: in " NAME ("\\S+") "$" },
  { LINE_FRAME, TRAIT_INNERMOST_LAST, FILE_ (PATH "\\.py") ":\\d+:(?: [A-Z]\\w+|$)$" },
  { CRASH, "(?:.*[.F ])?(?<message>Timeout \\([\\d:.]+\\)!)", "Timeout (" },
  { CRASH, "Fatal Python error: " },
  { LINE_SOURCE, TRAIT_SOURCE_UNTIL, "(?:async )?def " NAME ("\\w+") "\\(|> {3,}|(?:self|cls) = <" },

  /* go test, gotestsum, testify and the race detector */
  { STARTS, "=== (?:RUN|CONT|NAME) +" NAME ("\\S+") },
  { SUMMARY, "=== (?:PAUSE|Failed|Errors|Skipped)|(?:FAIL|PASS)$|DONE \\d+ (?:tests|runs)|(?:ok|\\?) +\\S+ +(?:[\\d.]+s|[[(])" },
  { LINE_TEST, TRAIT_FAILS | TRAIT_CLOSES, "--- FAIL: " NAME ("\\S+/\\S*|\\S+?") "(?:-\\d+)?(?: \\(.*\\))?$" },
  { FAILS, "=== FAIL: \\S+ " NAME ("\\S+/\\S*|\\S+?") "(?:-\\d+)?(?: \\(.*\\))?$" },
  { PASSES, "(?:--- (?:PASS|SKIP):|=== SKIP: \\S+|PASS|SKIP) " NAME ("[^\\s[]\\S*") },
  { LISTS_FAILED, "FAIL \\S*?\\." NAME ("(?:Test|Example|Fuzz)\\S*") " \\(" },
  { SUMMARY, "FAIL +[^\\s]+(?: +[\\d.]+s| \\[(?:build|setup) failed\\]| \\([\\d.]+ s\\))?$" },
  { SUMMARY, ".*invalid TestEvent", "TestEvent" },
  { SUMMARY, ".*bad output from test2json", "test2json" },
  { TRACE, "# [\\w.-]+/\\S+(?: \\[\\S+\\])?$|goroutine \\d+ .*:$|\\[signal |runtime stack:$|created by \\S+" },
  { TRACE, "(?:Previous )?(?i:(?:atomic )?(?:read|write)) (?:at|of size) .* by |Goroutine \\d+ .*created at" },
  { TRACE, "\\S+\\.go:\\d+: race detected during|Found \\d+ data race|running tests:$|=== CONT$" },
  { LINE_TEST, TRAIT_FAILS | TRAIT_RENAMES, NAME ("Test\\S+") " \\(\\d\\w*s\\)$" },
  { LINE_MESSAGE, TRAIT_VERDICT | TRAIT_CRASH | TRAIT_PRECEDES, "WARNING: (?<message>DATA RACE)" },
  { VERDICT, "(?:•)*(?<message>(?:panic|fatal(?: runtime)? error): .*?)(?: \\[recovered.*\\])?$" },
  { FRAME, FILE_ (PATH "\\.(?:go|s)") ":\\d+(?: \\+0x\\w+.*)?$" },
  { FRAME, NAME ("(?:panic|[\\w./%-]*\\w\\.(?:\\(\\*?[\\w[\\].]+\\)\\.)?[\\w·.[\\]-]+)") "\\((?:[{}\\dxa-f?, ._]*)\\)$" },
  { TRACE, "Error Trace: |Test: +Test\\w|Diff:$|@@ .* @@" },
  { INTRODUCES, "Error: +Received unexpected error:$" },
  { VERDICT, "Error: {6,}" REST },

  /* Ginkgo and Gomega */
  { LISTS_FAILED, "\\[(?:FAIL|Fail|PANICKED!|Panic!|TIMEDOUT)\\] " NAME (".*\\[It\\].*\\S") },
  { SUMMARY, "•!? (?:\\[[A-Z]+\\]|Failure|Panic)|\\[(?:FAIL|Fail|PANICKED!|Panic!|TIMEDOUT)\\] " },
  { TRACE, "In \\[\\w+\\] at: |\\[(?:FAILED|PANICKED)\\] in \\[|Full Stack Trace|<< Timeline|Timeline >>" },
  { TALK, "•?STEP: |Running Suite: |Random Seed: |Will run \\d+ of" },
  { FAILS, NAME (".*\\S \\[It\\].*"), "[It]" },
  { INTRODUCES, "(?:\\{ *)?(?:fail \\[\\S+\\]: |\\[FAILED\\] )?(?:Timed out|Failed) after [\\d.]+s\\.$" },
  { INTRODUCES, "(?:\\{ *)?(?:fail \\[\\S+\\]: |\\[FAILED\\] )?(?:Unexpected error|Expected success, but got an error):$" },
  { LINE_SCAFFOLD, TRAIT_TRACE | TRAIT_INTRODUCES, "<\\*?[\\w.]+(?: \\| 0x\\w+)?>: *\\{?$|(?:\\[PANICKED\\] )?Test Panicked$" },
  { TRACE, "occurred\\}?$|Std(?:Out|Err)>$" },
  { GIVES_UP, "(?:FAIL|SUCCESS)! -- \\d+ Passed|Ran \\d+ of \\d+ Specs|Summarizing \\d+ Fail|Ginkgo ran \\d+|Test Suite Failed" },
  { DETAIL, "<[^>]+>: |(?:not )?to (?:be|equal|have|contain|match|consist|succeed)\\b|Expected$" },
  { VERDICT, "(?:\\{ *)?(?:fail \\[\\S+\\]:|\\[FAILED\\]) " REST },

  /* cargo and nextest */
  { FAILS, "---- " CARGO_TEST " stdout ----" },
  { PASSES, "test " CARGO_TEST " \\.\\.\\. (?:ok|ignored)" },
  { LISTS_FAILED, "test " CARGO_TEST " \\.\\.\\. FAILED" },
  { FAILS, "(?:TRY \\d+ )?(?:FAIL|LEAK-FAIL|TIMEOUT|TMT|ABORT|SIG[A-Z]+|SEGV|ABRT)" NEXTEST_CASE },
  { PASSES, "(?:TRY \\d+ )?(?:PASS|LEAK|FLAKY \\d+/\\d+)" NEXTEST_CASE },
  { LINE_SCAFFOLD, TRAIT_RESUMES, "(?:stdout|stderr|output) ───$|(?:---|────) STD(?:OUT|ERR): +\\S+ \\S+(?: ---)?$" },
  { SUMMARY, "(?:Summary|SLOW|SKIP|START|TERMINATING) \\[[ \\d.>s]+\\] |Nextest run ID |Starting \\d+ tests? across|Cancell?ing due to " },
  { FAILS, "thread '" NAME ("\\w+(?:(?:::|_)\\w+)+") "' (?:\\(\\d+\\) )?has overflowed its stack" },
  { TRACE, "thread '.*' (?:\\(\\d+\\) )?has overflowed its stack|Test executable failed \\(|std(?:out|err):$" },
  { STEP_FAILED, "process didn't exit successfully: .*\\((?<message>signal: .*)\\)$" },
  { STEP_FAILED, "(?:process|\\(test) aborted with signal \\d+" },
  { GIVES_UP, "process didn't exit successfully: |`(?:-p \\S+ )?--(?:lib|doc|(?:test|bin) \\S+)`$" },
  { TRACE, "(?:(?:thread|task) '.*?' (?:panicked|failed) at ')?Box<(?:dyn )?Any>" },
  { VERDICT, "(?:thread|task) '.*?' (?:panicked|failed) at '(?<message>.*?)(?:', \\S+)?$" },
  { LINE_FRAME, TRAIT_INTRODUCES, "thread '.*' (?:\\(\\d+\\) )?panicked at " FILE_ (PATH) ":\\S+:$" },
  { GIVES_UP, "test result: |failures:$|error: (?:(?:doc)?test failed, to rerun|test run failed|could not compile|aborting due to|\\d+ targets? failed)" },
  { TALK, "For more information about|Some errors have detailed|running \\d+ tests?$|(?:Compiling|Checking|Finished|Running|Doc-tests) \\S+ [v(`p]" },
  { TALK, "Running unittests \\S+ \\(|Doc-tests \\w+$" },
  { TRACE, "stack backtrace:$" },
  { FRAME, "\\d+: +(?:0x\\w+ - )?" NAME ("(?:[<\\w]\\S*::.*?|rust_\\w+|main|_\\w+)") "(?:::h\\w{16,}(?:::v\\d\\S*)?)?$" },

  /* Jest, Vitest, Mocha, node --test and TAP */
  { SUMMARY, "(?:Test Suites|Tests|Snapshots|Time): +\\d|Test Files +\\d|Ran all test|\\d+ (?:passing|failing|pending)\\b|⎯" },
  { SUMMARY, "(?:# |ℹ )(?:tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) \\d|\\d+\\.\\.\\d+$|✖ failing tests" },
  { GIVES_UP, "Dubious, test returned" },
  { SUMMARY, "# Looks like you|Failed \\d+/\\d+ subtests|Test Summary Report|Result: FAIL|Files=\\d|● Console" },
  { SUMMARY, "# Tests were run but no plan|Parse errors: |All \\d+ subtests passed|No subtests run|\\S+\\.t \\.{2,}(?: ok)?$" },
  { GIVES_UP, "(?:BEGIN failed--compilation aborted|Compilation failed in require) at |(?:error: )?'test failed'$" },
  { SUMMARY, "❯ \\S+ \\(\\d+ tests?\\b|std(?:out|err) \\| \\S+|RUN +v\\d|Start at +\\d|Duration +[\\d.]+m?s \\(|JUNIT report written" },
  { LINE_MESSAGE, TRAIT_VERDICT | TRAIT_RESUMES | TRAIT_RECAP, "→ " REST },
  { SUMMARY, "[✖✔] +(?:\\d+ of \\d+ failed|All specs passed|\\S+ +(?:\\d+:\\d+|\\d+ms) +[\\d-]+ +[\\d-]+ )" }, /* Cypress */
  { LINE_SCAFFOLD, TRAIT_SOURCE_UNTIL, "console\\.(?:log|info|debug|warn)$" },
  { FAILS_BECAUSE, "● " NAME (".+") },
  { FAILS, "FAIL +\\S+ > " NAME (".+") },
  { PASSES, "(?:[✓✔√○]|ok \\d+(?: -)?) " NAME (".+?") "(?: [[(][\\d. ]+m?s[\\])])?$" },
  { LISTS_FAILED, "[✕×] " NAME (".+?") "(?: \\(?[\\d. ]+m?s\\)?)?$" },
  /* A file that does not load has printed why before it is named. */
  { LINE_TEST, TRAIT_FAILS | TRAIT_RENAMES, "(?:✖|not ok \\d+ -) " NAME ("\\S+\\.[cm]?[jt]s") "(?: \\([\\d.]+ms\\))?$" },
  { FAILS, "(?:[✖✘✗❌]|not ok \\d+(?: -)?) " NAME (".+?") "(?: [[(][\\d. ]+m?s[\\])])?$" },
  { FAILS_BECAUSE, "# +Failed test '" NAME (".+") "'$" },
  { SUMMARY, "\\d+\\) (?:Failure|Error|Skipped):$" }, /* minitest's title is on the next line */
  { LINE_TEST, TRAIT_FAILS | TRAIT_TITLE_GOES_ON, "\\d+\\) " NAME ("[\\w\"].*?") ":?$" },
  { SUMMARY, "▶ |# Subtest|TAP version|error: '\\d+ subtests? failed'|\\S+ \\(Wstat: " },
  { INTRODUCES, "error: \\|-?$" },
  { VERDICT, "error: (?:['\"]|`(?=[^`]*`$))(?<message>.* .*)['\"`]$" },
  { LINE_SCAFFOLD, TRAIT_TRACE | TRAIT_DUMP, "generatedMessage: \\w+,$|code: 'ERR_ASSERTION',?$" },
  { TRACE, "(?:# )?Node\\.js v[\\d.]+$|(?:output|stdout|stderr): [[ \\w,]*<Buffer |exitCode: \\d+$|signal: ~$" },
  { TRACE, "(?:duration_ms|failureType|location|operator|generatedMessage|stack|type): \\S+$|(?:code|name): '|stack: \\|-?$|test at \\S+$" },
  { TRACE, "# +at \\S+ line \\d+" },
  { DETAIL, "(?:# +)?\\$(?:got|expected)\\S* = " },
  { LINE_MESSAGE, TRAIT_LABELLED, "(?<message>[^#].*?)(?: \\((?:you may need to|@INC \\w+).*\\))? at (?:\\S+\\.(?:t|pm|pl)|\\(eval \\d+\\)) line \\d+(?:, <.*)?\\.$", " line " },
  { VERDICT, "(?:Error: )?(?:thrown: \")?(?<message>Exceeded timeout of \\d+ ?ms|Timeout of \\d+ms exceeded)" },
  { TRACE, "Add a timeout value to this test|If it should pass with deep|Snapshot name: |[-+] (?:Snapshot|Received) +[-+] \\d" },
  { VERDICT, "(?:Error: )?(?<message>expect\\(.*?\\)\\.\\S+\\(.*?\\))" },
  { FRAME, "at (?:Object\\.)?to[A-Z]\\w+ \\(" FILE_ ("[^:)]*\\.(?:test|spec)\\.\\w+") "[^)]*\\)$" }, /* Jest names the matcher there */
  { FRAME, "(?:\\S+: +|# +)?at (?:async |new )?" NAME ("[^\\s(]+") "(?: \\[as \\w+\\])? ?\\(" FILE_ ("(?:node:|file:)?[^:)]*") "[^)]*\\)(?: ~?\\[.*\\]| \\{)?$" },
  { FRAME, "(?:at|❯) (?:" NAME ("\\S+") " )?" FILE_ ("(?:node:|file:)?" PATH) ":\\d+(?::\\d+)?(?: \\{)?$" },
  { FRAME, "(?:async |new )?" NAME ("[\\w.<>$]+") "(?: \\[as \\w+\\])? \\((?:" FILE_ ("(?:node:|file:)?" PATH) ":\\d+:\\d+|<anonymous>|index \\d+)\\)$" },
  { FRAME, "(?:# |async )?" FILE_ ("(?:node:|file:)" PATH) ":\\d+(?::\\d+)?$" },

  /* JUnit, Maven and Gradle */
  { FAILS_BECAUSE, NAME ("[\\w.${}, -]+?(?:\\[.*\\])?") "(?:\\([\\w.$, ]*\\)(?:\\[.*\\])?)? +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!", "<<< " },
  { SUMMARY, "Tests run: \\d+, Fail|Results ?:$|(?:Failures|Errors|Failed tests|Tests in error): *$|\\d+ tests completed|Running [\\w.]+$" },
  { RECAPS, "(?:Run \\d+: )?" NAME ("\\w*(?:Test|IT|Spec)\\w*\\.\\w+") ":\\d+(?:->\\S+)*(?: »)?(?: " REST ")?$" },
  { LINE_TEST, TRAIT_FAILS | TRAIT_RECAP, JUNIT_BRANCH NAME (".+?") "(?:\\(\\))? (?:✘|\\[X\\])(?: " REST ")?$" },
  { SUMMARY, JUNIT_BRANCH ".* (?:✔|↷|\\[OK\\]|\\[S\\])|Failures \\(\\d+\\):$|Test run finished after|\\[ +\\d+ (?:containers|tests) \\w+ +\\]$" },
  { FAILS, "JUnit (?:Jupiter|Vintage|Platform Suite):" NAME (".+?") "(?:\\(\\))?$" },
  { TRACE, "(?:Method|Class)Source \\[|\\[\\.\\.\\.\\]$" },
  { FRAME, "(?:[\\w.@]*/)*" NAME ("[\\w$]+(?:\\.[\\w$<>]+)+") "\\((?:" FILE_ ("\\w+\\.(?:java|kt|scala|groovy)") ":\\d+|Native Method|Unknown Source)\\)$" },
  { GIVES_UP, "> Task \\S+ FAILED|:\\S+ FAILED$|BUILD FAIL|FAILURE: Build|> (?:There were failing tests|Compilation failed)" },
  { FAILS_BECAUSE, NAME ("\\S.* > .+?") "(?:\\(\\))? FAILED$", " > " },
  { PASSES, NAME ("\\S.* > .+?") " (?:PASSED|SKIPPED)$", " > " },
  { GIVES_UP, "Failed to execute goal .*(?:There (?:are|were) test failures|Compilation failure)[.: ]*(?:Compilation failure:)?$" },
  { LINE_MESSAGE, TRAIT_VERDICT | TRAIT_GIVES_UP, "Failed to execute goal (?:\\S+ \\(\\S+\\) )?on project \\S+ " REST },
  { LINE_MESSAGE, TRAIT_VERDICT | TRAIT_GIVES_UP, "\\w.* -> \\[Help \\d\\]$", "[Help " },
  { LINE_SCAFFOLD, TRAIT_INTRODUCES | TRAIT_GIVES_UP, "Execution failed for task '\\S+'\\.$" },
  { TALK, "-> \\[Help|\\[Help \\d|To see the full stack|Re-run Maven|After correcting the|mvn <\\w+> -rf|Please refer to|COMPILATION ERROR" },
  { TALK, "\\* (?:What went wrong|Try|Get more help|Exception is)|>? ?Run with --|> Get more help" },
  { TALK, "[\\w :.-]+ \\.{3,} (?:FAILURE|SUCCESS|SKIPPED)", "... " },
  { TRACE, "\\.\\.\\. \\d+ (?:more|common frames omitted)|Suppressed: |-> at \\S+$" },
  { CAUSED_BY, "(?:(?i:caused by)|\\[cause\\]):? " REST },
  { CAUSED_BY, "cause: (?<message>(?:" EXCEPTION "|Error)(?: \\[\\w+\\])?: .*)" },
  { LINE_SCAFFOLD, TRAIT_TRACE | TRAIT_INTRODUCES | TRAIT_CAUSED_BY, "[# -]*Caused by[: -]*$|Cause:$" },
  { TRACE, "For documentation on this error|\\(Session info: |(?:Build|System|Driver) info: " },

  /* .NET */
  { FAILS, "Failed " NAME (".+?") " \\[(?:< )?[\\d .]+ ?(?:ms|s|m)[\\w ]*\\]$" },
  { PASSES, "(?:Passed|Skipped) " NAME (".+?") " \\[(?:< )?[\\d .]+ ?(?:ms|s|m)[\\w ]*\\]$" },
  { INTRODUCES, "Error Message:$" },
  { TRACE, "Stack Trace:$|-+ (?:End of (?:inner|stack)|Inner Stack Trace)" },
  { CAUSED_BY, "(?:--->|----+) (?<message>" EXCEPTION ".*)" },
  { FRAME, "at " NAME ("[\\w.`<>+|]+") "(?:\\[\\w+\\])?\\((?:|.* .*)\\)(?: in " FILE_ (".+") ":line \\d+)?$" },
  { GIVES_UP, "Failed! +- Failed: |Test Run Failed" },

  /* RSpec, minitest and rake */
  { FAILS_BECAUSE, NAME ("[A-Z][\\w:]*(?: [^#]+)?#test_.+?") "(?: \\[" PATH ":\\d+\\]:?|:)$", "#test_" },
  { PASSES, NAME ("[A-Z].*#test_.+") " = [\\d.]+ s = [.S]$", "#test_" },
  { LISTS_FAILED, NAME ("[A-Z].*#test_.+") " = [\\d.]+ s = [FE]$", "#test_" },
  { TRACE, "Failure:$" },
  { SUMMARY, "\\d+ runs, \\d+ assertions, |Run options: |(?:bin/)?rails test \\S+:\\d+$" },
  { GIVES_UP, "rake aborted!|Command failed with status \\(\\d+\\)|Tasks: TOP =>|\\(See full trace by running" },
  { LINE_SOURCE, TRAIT_INTRODUCES, "(?:[\\d.]+\\) )?Failure/Error: \\S" },
  { LINE_SOURCE, TRAIT_SOURCE_UNTIL, "(?:[\\d.]+\\) )?Failure/Error:$" },
  { TRACE, "Got \\d+ failures?(?: from| and|:)|(?:\\S+: )?Multiple Failures \\(\\d+" },
  { VERDICT, "expected .*, got #<(?<message>[\\w:]+: .*)> with backtrace:$" },
  { LISTS_FAILED, "rspec '?\\./\\S+ # " NAME (".+") },
  { SUMMARY, "Finished in [\\d.]+ |\\d+ examples?, \\d+ fail|Failed examples:|Randomized with seed" },

  /* CTest, Meson, GoogleTest, Catch2, Unity, assert () and the sanitizers and Valgrind */
  { TALK, "Filters: |\\S+ is a Catch2? v[\\d.]+ host application|Run with -\\? for options|\\[doctest\\] |Randomness seeded to" },
  { SUMMARY, "(?:test cases|assertions): +\\d+ \\|" },
  { LINE_SCAFFOLD, TRAIT_TRACE | TRAIT_INTRODUCES | TRAIT_CAUSED_BY, "due to (?:unexpected exception with messages?|a fatal error condition):$" },
  { VERDICT, "(?:REQUIRE|CHECK)\\w*\\( .* \\)$" },
  { TRACE, "with expansion:$" },
  { STARTS, "(?:Start +\\d+:|\\[ RUN +\\]) " NAME ("\\S+") "$" },
  { PASSES, "\\d+/\\d+ Test +#\\d+: " NAME (".+?") " \\.* *(?:Passed|\\*\\*\\*Skipped|\\*\\*\\*Not Run \\(Disabled)" },
  { FAILS, "(?:\\d+/\\d+ )?Test +#\\d+: " NAME ("\\S+ .+?") " \\.+\\*\\*\\*(?<message>Timeout)" },
  { FAILS, "(?:\\d+/\\d+ )?Test +#\\d+: " NAME (".+?") " \\.+" },
  { LISTS_FAILED, "\\d+ - " NAME (".+?") " \\([A-Z][\\w ]+\\)$" },
  { LINE_TEST, TRAIT_PASSES | TRAIT_SUITE, MESON_CASE "(?:OK|SKIP|EXPECTEDFAIL) +[\\d.]+ ?s\\b" },
  { LINE_TEST, TRAIT_FAILS | TRAIT_SUITE, MESON_CASE "(?:(?:FAIL|ERROR|UNEXPECTEDPASS) +[\\d.]+ ?s\\b|(?<message>TIMEOUT +[\\d.]+ ?s\\b.*))" },
  { LINE_SOURCE, 0, ">>> [A-Z_]+=" },
  { SUMMARY, "―+$|Summary of Failures:|(?:Ok|Expected Fail|Fail|Unexpected Pass|Skipped|Timeout): {2,}\\d+$|Full log written to|\\S+ time out \\(After " },
  { TALK, "―+ ✀|Running main\\(\\) from |Note: Google Test filter" },
  { PASSES, "\\[ +(?:OK|SKIPPED) +\\] " NAME ("\\S+") },
  { LISTS_FAILED, "\\[ +FAILED +\\] " NAME ("[A-Za-z_][^\\s,]*") },
  { GIVES_UP, "\\d+% tests passed|Total Test time|The following tests (?:FAILED|did not)|Errors while running CTest|\\d+ FAILED TEST" },
  { SUMMARY, "\\[(?:=+|-+| +(?:PASSED|FAILED) +)\\]|\\d+ \\S+ (?:failed|FAILED)\\.?$|Output from these tests|Use \"--rerun-failed" },
  { INTRODUCES, "(?:" PATH ":\\d+|unknown file): (?:Failure|FAILED|FAIL):?$" },
  { LINE_FRAME, TRAIT_INTRODUCES, FILE_ (PATH "\\.(?:cc|cpp|cxx)") ":\\d+$" }, /* as GoogleTest's report has it */
  { INTRODUCES, "unknown file$" },
  { FAILS, PATH ":\\d+:" NAME ("\\w+") ":FAIL(?:: ?" REST ")?$" },
  { VERDICT, "(?:\\S+: )?" PATH ":\\d+: (?<message>.*Assertion [`'].*' failed\\.)" },
  { CRASH, "(?:==\\d+== ?)?(?:ERROR|WARNING): (?<message>\\w+Sanitizer: (?:[\\w-]+ ?){1,3}?)(?: on | \\(|$|:)" },
  { TRACE, "(?:READ|WRITE) of size|(?:freed|previously allocated|allocated) by thread|0x\\w+ is located|(?:Direct|Indirect) leak of" },
  { CRASH, "==\\d+== (?<message>Invalid (?:read|write|free)|Conditional jump or move|Use of uninit|.* are definitely lost).*" },
  { FRAME, "==\\d+== +(?:at|by) 0x\\w+: " NAME ("[\\w:~<>]+") ".*?(?: \\(" FILE_ (PATH) ":\\d+\\))?$" },
  { TRACE, "==\\d+==|SUMMARY: \\w+Sanitizer|\\w+Sanitizer:DEADLY|Shadow byte|(?:=>)?0x\\w+: (?:\\w\\w[ [\\]])+|Location is |Thread T\\d+ .*created" },
  { FRAME, "#\\d+ +(?:0x\\w+ in )?" NAME ("[\\w:~<>]+") ".*?(?: (?:at )?" FILE_ (PATH) ":\\d+.*)?$" },
  { FRAME, "\\d+ +" FILE_ ("\\S.*?") " +0x\\w+ " NAME (".*?") " \\+ \\d+" },

  /* The headings of a bug's form */
  { SUMMARY, "(?i:(?:actual|expected) (?:results?|behaviou?r):)$" },

  /* What many tools have in common */
  { FRAME, "(?:from |# +)?" FILE_ (PATH) ":\\d+:in [`']" NAME ("[^']+") "'$" },
  { FRAME, "(?:# +)?" FILE_ (PATH "\\.[a-z]{1,5}") ":\\d+(?::\\d+)?$" },
  { TRACE, "\\(compared using |@@ ?@@$" },
  { SUMMARY, "There (?:was|were) \\d+ (?:fail|error)|(?:FAILURES|ERRORS)!$|Summary of (?:all failing|non-successful)" },
  { VERDICT, ".*?(?<message>Fatal error: .*)", "Fatal error: " },
  { DETAIL, "(?i:(?:# +)?(?:expected|actual|received|got|want|left|right|but|which is|value of)(?: \\w+)? *:)|At index \\d+ diff|what\\(\\):" },
  { VERDICT, "(?:Exception in thread \".*\" |Uncaught |Unhandled exception\\. |# |=> )?(?<message>" EXCEPTION "(?: \\[\\w+\\])?(?: ?:.*| at \\S+)?)$" },
  { LINE_MESSAGE, TRAIT_LABELLED, "(?:[\\w./-]+: )?(?i:fatal|error|fatal error)\\b ?[:!]" },
  { LINE_SCAFFOLD, TRAIT_GIVES_UP, "(?i:failed|failure|error)\\.?$" },
  { SUMMARY, "-{30}$" },
  { 0 },
};

const char foreign_frames[] =
  /* Folders of runtimes and of installed libraries */
  "(?:^|[ \"(])(?:/usr/(?:lib|include|share|local/(?:go|lib))|/lib(?:64)?/|/opt/hostedtoolcache|node:|<frozen|/rustc/|library/(?:std|core|alloc)/)"
  "|(?:site|dist)-packages/|node_modules/|/vendor/|/gems/|/\\.cargo/|/pkg/mod/|/lib/python\\d|sysdeps/|csu/|libsanitizer"
  /* Go */
  "|^(?:panic\\(|(?:runtime|testing|sync|reflect|fmt|time|internal|os|io|net|bufio|bytes|strings|strconv|sort|syscall|encoding|context)[./])"
  "|onsi/g|stretchr/testify|k8s\\.io/apimachinery/pkg/util/|_testmain\\.go"
  /* The JVM */
  "|(?:^|at )(?:[^\\s(]+/)?(?:java|javax|jdk|sun|com\\.sun|kotlin|scala|groovy|junit|android|dalvik|com\\.android|worker\\.org"
  "|org\\.(?:junit|opentest4j|testng|hamcrest|assertj|mockito|spockframework|springframework|gradle|codehaus|apache\\.maven))\\."
  /* Rust, C and C++ */
  "|[ <](?:std|core|alloc|test|testing|rt|sys|unwind|__gnu_cxx|__\\w+)::|rust_begin_unwind| (?:__\\w+|_start|abort|raise|malloc|calloc|free|operator)\\b"
  "|(?:in|by 0x\\w+:) \\w*(?:malloc|calloc|realloc|_alloc|strn?dup)\\d?\\b|\\(vg_replace_|at (?:System|Microsoft|Xunit|NUnit)\\."
  "|at (?:new Promise|Array\\.|process\\.|JSON\\.)|\\((?:<anonymous>|index \\d+)\\)";

const char crash_messages[] =
  "nil pointer dereference|(?:index|bounds) out of range|out of bounds|nil map|divi(?:de|sion) by zero|/ by zero|test timed out|all goroutines"
  "|NullPointerException|NullReferenceException|for nil|NoneType|on a `None` value|of (?:undefined|null)|SIG(?:SEGV|BUS|ABRT)|EXC_BAD_ACCESS|[Ss]egmentation fault"
  "|[Ss]tack ?[Oo]verflow|maximum (?:recursion|call stack)|concurrent map";

const char passing_cases[] =
  "^[[(]? *(?:PASS|PASSED|OK|SKIP|SKIPPED)\\b|^(?:[Pp]ass(?:ed)?|ok|[Ss]kip(?:ped)?)(?::| {2})"
  "|(?:[:.)\\]-] ?| {2}|\\[ *)(?:PASS|PASSED|OK|ok|[Pp]ass(?:ed)?|SKIP|SKIPPED|[Ss]kipped|IGNORE)[ \\].!]*(?:[[(][\\d. ]+\\w*[)\\]])?$"
  "| (?:PASS|PASSED|GREEN)$|\\b(?:checks?|validation) passed\\b";

const char comparisons[] =
  "(?i:\\b(?:want|wanted|expected|expecting|got|actual|received|but was|but|which is|to (?:be|equal|eq|have|contain|match|return|include)(?: \\w+){0,3}|left|right)\\b)"
  "[:= ]+(?:<[\\w.]+>: )?[-<[({\"'`]*[\\d\"]|^(?:\\w+: )?assert |\\d\\)? [!=]==? |[!=]= [-[(]*\\d|^<[^>]+>: "
  "|^(?:\\S+: )?[Ee]xpected\\b.*\\d.* to |[\"'] ?-?\\d[\\d.,]*[\"']|asserting that|[,;] want [{[]|\\d\\)? (?:is|was|should|must|does|did)(?: [a-z]+){1,4} [-\"\\d]";

const char assertion_heads[] =
  "^expect\\(.*?\\)\\.|^assertion .*left.*right|Expected (?:values to be|equality of these)|^Failed asserting that|^Not equal:|(?:\\) = |\\bgot ).*[,;] want\\b|\\(-\\w+,? \\+\\w+\\)"
  "|AssertionError(?: \\[\\w+\\])?:(?:$| (?:expected |assert .* [!=]= |\\w+ differ: |.* != ))|^assert .* [!=]= |expected: ?<"
  "|^(?:REQUIRE|CHECK)\\w*\\( |^Expected$|^Structures begin differing|^Value of: |^Argument\\(s\\) are different|^(?:Unexpected|Uninteresting) mock function call|^Expectation failed for"
  "|to have been called.* Called \\d|The input did not match the|^(?:\\w+: )?[\"'].*[\"'] (?:not found in|does not contain) "
  "|^(?i:expected(?: \\w+){0,2}|expecting(?: actual)?|actual|received|left) *:";

const char error_matchers[] =
  " to match error\\b|\\.toThrow\\w*\\(expected|Target error should be in|Error message not equal|Regex pattern .*d(?:oes|id) not match";

const char compared_strings[] =
  "^[^\\\\]{0,60}?(?:\\b(?i:expected|expecting|got|want|actual|received|left|right|which is|assert|AssertionError)\\b"
  "(?: \\w+)?[: ]+<?b?[\"']|Failure/Error: )";
/* clang-format on */
