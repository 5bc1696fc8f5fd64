"""One failed test as each of the common runners prints it."""

import re
from typing import NamedTuple


class Failure(NamedTuple):
    test: str
    text: str


def moved(text: str) -> str:
    """The same failure from another build: its source lines and addresses differ."""
    text = re.sub(r"(\.[a-z]+:(?:line )?|, line )(\d+)", lambda found: f"{found[1]}{int(found[2]) + 3}", text)
    return text.replace("0x55e5", "0x56a1")


def jest(test: str, message: str, source: str = "await subject.run();", frame: str = "Object.<anonymous>",
         file: str = "src/app.test.js") -> Failure:
    body = "\n".join(f"    {line}" for line in message.split("\n"))
    return Failure(test, f"""  ● {test}

{body}

      20 |   it('{test}', async () => {{
    > 21 |     {source}
         |     ^
      22 |   }});

      at {frame} ({file}:21:5)
      at processTicksAndRejections (node:internal/process/task_queues:95:5)""")


def mocha(test: str, message: str, frame: str = "Context.<anonymous> (test/app.js:14:9)") -> Failure:
    return Failure(f"app {test}", f"""  1 failing

  1) app
       {test}:
     {message}
      at {frame}
      at process.processImmediate (node:internal/timers:483:21)""")


def cargo(test: str, message: str, file: str = "src/lib.rs") -> Failure:
    return Failure(test, f"""---- {test} stdout ----

thread '{test}' panicked at {file}:52:9:
{message}
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace""")


def gtest(test: str, message: str, file: str = "app_test.cc") -> Failure:
    return Failure(test, f"[ RUN      ] {test}\n{file}:31: Failure\n{message}\n[  FAILED  ] {test} (2 ms)")


def junit(test: str, message: str, *frames: str, tail: str = "") -> Failure:
    frames += (f"org.fleet.AppTest.{test}(AppTest.java:44)",
               "java.base/java.lang.reflect.Method.invoke(Method.java:568)",
               "org.junit.platform.commons.util.ReflectionUtils.invokeMethod(ReflectionUtils.java:727)")
    return Failure(test, f"[ERROR] {test}  Time elapsed: 0.21 s  <<< ERROR!\n{message}\n"
                   + "".join(f"\tat {frame}\n" for frame in frames) + tail)


def traceback(function: str, source: str, message: str, file: str = "tests/test_app.py") -> str:
    return (f'Traceback (most recent call last):\n  File "/ci/{file}", line 27, in {function}\n'
            f"    {source}\n{message}")


def unittest(test: str, *tracebacks: str) -> Failure:
    joint = "\n\nThe above exception was the direct cause of the following exception:\n\n"
    return Failure(test, f"{'=' * 70}\nERROR: {test} (tests.test_app.AppTest.{test})\n{'-' * 70}\n"
                   + joint.join(tracebacks))


def rspec(test: str, source: str, message: str) -> Failure:
    body = "\n".join(f"       {line}" for line in message.split("\n"))
    return Failure(test, f"""Failures:

  1) {test}
     Failure/Error: {source}

{body}
     # ./spec/app_spec.rb:18:in `block (2 levels) in <top (required)>'
     # /usr/lib/ruby/gems/3.1.0/gems/webmock-3.18.1/lib/webmock/rspec.rb:37:in `block (2 levels) in <main>'""")


def dotnet(test: str, message: str, *frames: str) -> Failure:
    frames += (f"Fleet.Tests.{test}() in /ci/Fleet.Tests/AppTests.cs:line 33",
               "System.RuntimeMethodHandle.InvokeMethod(Object target, Void** arguments, Signature sig)")
    return Failure(f"Fleet.Tests.{test}", f"  Failed Fleet.Tests.{test} [41 ms]\n  Error Message:\n   {message}\n"
                   "  Stack Trace:\n" + "\n".join(f"   at {frame}" for frame in frames))


def tap(test: str, diagnosis: str) -> Failure:
    body = "\n".join(f"#   {line}" for line in diagnosis.split("\n"))
    return Failure(test, f"not ok 4 - {test}\n#   Failed test '{test}'\n#   at t/app.t line 19.\n{body}\n"
                   "# Looks like you failed 1 test of 9.")


def in_house(test: str, message: str) -> Failure:
    """A runner that regbot cannot know."""
    return Failure(test, f"~~ rigcheck ~~ scenario <{test}> went RED\n~~ rigcheck ~~ why: {message}")
