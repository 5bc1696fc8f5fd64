"""Checks the rules of docs/architecture.md on how folders may use each other.

Usage: layers.py BUILD_DIR, from the top of the source tree, once every object file is built.
"""
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# A folder of bot/ uses only those before it. "bot" stands for bot/bot.[ch].
ORDER = ("util text model config ports render bot search read collect match measure suspects impact facts decide "
         "deliver views report announce stages commands").split()

# The types and the prefixes of symbols that a folder does without.
STATE = {"Bot": "bot_", "Store": "store_"}
JSON = {"json_object": "json_"}
PURE = {"measure": STATE | JSON, "suspects": STATE | JSON, "impact": STATE | JSON, "decide": STATE}

# These talk to the outside. The next two may only have them do it.
SENDERS = {"collect", "deliver", "report", "announce"}
DRIVERS = {"stages", "commands"}

# Whatever an adapter defines counts as the network, apart from these.
OFFLINE = re.compile(r"(config|input|report_parser|command)_\w+|tracker_bug_url|tracker_read_export|ci_describe_\w+")
LIBRARIES = re.compile(r"(curl|git|MHD|sqlite3|g_socket|g_subprocess|g_spawn)_\w+|socket|connect|getaddrinfo"
                       r"|system|popen|fork|exec[lv]p?e?|posix_spawnp?")


@dataclass
class Unit:
    """A C file, with the symbols of its object file."""
    path: Path
    defines: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)


def layer_of(path: Path) -> str | None:
    return Path(path.parts[1]).stem if path.parts[0] == "bot" else None


def files(*patterns: str) -> list[Path]:
    return sorted(path for top in ("bot", "adapters", "db") for each in patterns for path in Path(top).rglob(each))


def code_of(path: Path) -> str:
    return re.sub(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"', " ", path.read_text(), flags=re.S)


def read_units(build: Path) -> list[Unit]:
    units = {str(build / path.with_suffix(".o")): Unit(path) for path in files("*.c")}
    listing = subprocess.run(["nm", "-APg", *units], check=True, stdout=subprocess.PIPE, text=True).stdout
    for line in listing.splitlines():
        name, rest = line.split(": ", 1)
        symbol, kind = rest.split()[:2]
        (units[name].uses if kind == "U" else units[name].defines).add(symbol)
    return list(units.values())


def is_above(used: Path, user: Path) -> bool:
    theirs, own = layer_of(used), layer_of(user)
    return theirs in ORDER and own in ORDER and ORDER.index(str(theirs)) > ORDER.index(str(own))


def check_sources() -> Iterator[str]:
    for path in files("*.[ch]"):
        layer = layer_of(path)
        if layer is None:
            continue
        if layer not in ORDER:
            yield f"{path}: its folder has no place in the order of tests/lint/layers.py"
        for name in re.findall(r'^#include [<"](.+)[>"]', path.read_text(), re.M):
            if re.match(r"adapters/|db/|sqlite3|curl/|git2|microhttpd", name) or is_above(Path(name), path):
                yield f"{path}: includes {name}, against the order"
        for name in PURE.get(layer, {}):
            if re.search(rf"\b{name}\b", code_of(path)):
                yield f"{path}: uses {name}, but {layer}/ takes structs and gives structs"


def check_symbols(units: list[Unit], homes: dict[str, Path]) -> Iterator[str]:
    for unit in units:
        layer = layer_of(unit.path)
        if layer is None:
            continue
        for symbol in sorted(unit.uses):
            if symbol in homes and is_above(homes[symbol], unit.path):
                yield f"{unit.path}: uses {symbol} of {homes[symbol]}, against the order"
            elif symbol.startswith(tuple(PURE.get(layer, {}).values())):
                yield f"{unit.path}: uses {symbol}, but {layer}/ takes structs and gives structs"
            elif symbol not in homes and LIBRARIES.fullmatch(symbol):
                yield f"{unit.path}: uses {symbol}, which belongs behind a port"


def check_network(units: list[Unit], homes: dict[str, Path]) -> Iterator[str]:
    ports = {symbol for symbol, home in homes.items() if home.parts[0] == "adapters" and not OFFLINE.fullmatch(symbol)}
    # A sender's file that reaches the network, however indirectly, counts as a whole.
    reaching = set(ports)
    senders = [unit for unit in units if layer_of(unit.path) in SENDERS]
    while more := {symbol for unit in senders if unit.uses & reaching for symbol in unit.defines} - reaching:
        reaching |= more

    for unit in units:
        layer = layer_of(unit.path)
        if layer is not None and layer not in SENDERS:
            for symbol in sorted(unit.uses & (ports if layer in DRIVERS else reaching)):
                yield f"{unit.path}: uses {symbol} of {homes[symbol]}, which may reach the network or git"


def check_type_names() -> Iterator[str]:
    definitions = defaultdict(list)
    for path in files("*.[ch]"):
        code = code_of(path)
        while re.search(r"\{[^{}]*\}", code):
            code = re.sub(r"\{[^{}]*\}", " ", code)
        for definition in re.findall(r"\btypedef\b[^;]*", code):
            pointed_to = re.search(r"\(\*(\w+)\)", definition)
            name = pointed_to[1] if pointed_to else re.findall(r"\w+", re.split(r"[\[(]", definition)[0])[-1]
            definitions[name].append(str(path))
    for name, paths in sorted(definitions.items()):
        if len(paths) > 1:
            yield f"{paths[0]}: the type {name} is also defined in {', '.join(paths[1:])}"


def main() -> int:
    units = read_units(Path(sys.argv[1]))
    homes = {symbol: unit.path for unit in units for symbol in unit.defines}
    faults = [*check_sources(), *check_symbols(units, homes), *check_network(units, homes), *check_type_names()]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
