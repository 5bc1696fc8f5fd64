"""Write the man page from the program's own help. usage: regbot help --json | manpage.py VERSION"""

import json
import sys
from pathlib import Path


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-")
    return "\n".join(r"\&" + line.expandtabs(24) for line in escaped.splitlines())


def main() -> None:
    commands = "".join(f".SS {roff(command['usage'])}\n{roff(command['summary'])}.\n.PP\n.nf\n"
                       f"{roff(command['text'])}\n.fi\n" for command in json.load(sys.stdin)["commands"])
    page = Path(__file__).with_name("regbot.1.in").read_text()
    sys.stdout.write(page.replace("@VERSION@", sys.argv[1]).replace("@COMMANDS@\n", commands))


if __name__ == "__main__":
    main()
