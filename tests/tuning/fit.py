"""Fit the matcher's weights to labelled failures, and report how they do on bugs that were held out.

usage: fit.py FOLDER [--write]

Each folder in FOLDER is one tracker: bugs.jsonl with {id, summary, comments: [text]} and failures.jsonl with
{id, test, text, bug, also}, where `bug` is null if no bug is right. Run `make build/tests/tuning/features` first.
--write replaces bot/match/bugs/weights.h.
"""

import json
import math
import re
import subprocess
import sys
import zlib
from collections import Counter
from dataclasses import dataclass
from operator import mul
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent.parent
FEATURES = re.findall(r"FEATURE_(\w+),", (ROOT / "bot/match/bugs/likeness.h").read_text())
CONFIDENCE_FEATURES = ["LINE_COVERAGE", "NAME_IN_TEST", "OTHER_PLACE", "OTHER_TEST", "CAUSE_LEAD", "SUMMARY_FOUND"]
MAX_MARGIN = 6  # as in judgement.c
THRESHOLDS = [0.6, 0.7, 0.75, 0.8, 0.9]
FOLDS = 5
RIDGE = 0.3
LABEL_NOISE = 0.003  # some failures share nothing with their bug; they must not pull the weights about

Vector = list[float]
Row = dict[str, Any]


@dataclass
class Case:
    tracker: str
    fold: int
    right: set[int]
    rows: list[Row]


def read_cases(folder: Path) -> list[Case]:
    tracker = {name: [json.loads(line) for line in (folder / f"{name}.jsonl").read_text().split("\n") if line]
               for name in ["bugs", "failures"]}
    output = subprocess.run([ROOT / "build/tests/tuning/features"], input=json.dumps(tracker), text=True,
                            stdout=subprocess.PIPE, check=True).stdout
    return [Case(folder.name, zlib.crc32(str(failure["bug"] or failure["id"]).encode()) % FOLDS,
                 {failure["bug"], *failure.get("also", [])} - {None}, json.loads(line))
            for failure, line in zip(tracker["failures"], output.split("\n"))]


def dot(a: Vector, b: Vector) -> float:
    return sum(map(mul, a, b))


def solve(matrix: list[Vector], values: Vector) -> Vector:
    """Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting."""
    rows = [row + [value] for row, value in zip(matrix, values)]
    for i in range(len(rows)):
        pivot = [x / rows[i][i] for x in rows[i]]
        rows = [pivot if j == i else [x - row[i] * p for x, p in zip(row, pivot)] for j, row in enumerate(rows)]
    return [row[-1] for row in rows]


def fit_choices(choices: list[tuple[list[Vector], list[bool]]], noise: float) -> Vector:
    """Weights under which the right options of each choice are likeliest: a softmax, by damped Newton steps."""
    size = len(choices[0][0][0])
    weights = [0.0] * size
    for _ in range(20):
        slope = [RIDGE * w for w in weights]
        curve = [[RIDGE * (i == j) for j in range(size)] for i in range(size)]
        for options, is_right in choices:
            odds = [math.exp(dot(weights, option)) for option in options]
            total, right = sum(odds), dot(odds, is_right)
            trust = right / (right + noise * total)
            mean = [dot(odds, column) / total for column in zip(*options)]
            for option, chance, wanted in zip(options, odds, is_right):
                pull = trust * (chance / total - wanted * chance / right)
                slope = [s + pull * x for s, x in zip(slope, option)]
                if chance > 0.001 * total:
                    away = [x - m for x, m in zip(option, mean)]
                    curve = [[c + trust * chance / total * a * b for c, b in zip(row, away)]
                             for row, a in zip(curve, away)]
        step = solve(curve, slope)
        length = math.sqrt(dot(step, step))
        weights = [w - s * min(1, 3 / length) for w, s in zip(weights, step)]
        if length < 0.02:
            break
    return weights


def ranked(case: Case, weights: Vector) -> list[Row]:
    return sorted(case.rows, key=lambda row: -dot(weights, row["features"]))


def confidence_inputs(rows: list[Row], weights: Vector) -> Vector:
    score = dot(weights, rows[0]["features"])
    others = sum(math.exp(dot(weights, row["features"]) - score) for row in rows[1:] if not row["faint"])
    return [1, -math.log(others + math.exp(-MAX_MARGIN)), score,
            *(rows[0]["features"][FEATURES.index(name)] for name in CONFIDENCE_FEATURES)]


def fit(cases: list[Case]) -> tuple[Vector, Vector]:
    """The weights of the ranking, and those of the confidence in its first bug."""
    choices = [([row["features"] for row in case.rows], [row["bug"] in case.right for row in case.rows])
               for case in cases]
    rank = fit_choices([choice for choice in choices if any(choice[1])], LABEL_NOISE)
    firsts = [(confidence_inputs(rows, rank), rows[0]["bug"] in case.right)
              for case in cases if (rows := ranked(case, rank)) and not rows[0]["faint"]
              and rows[0]["basis"] != "name"]
    return rank, fit_choices([([x, [0.0] * len(x)], [right, not right]) for x, right in firsts], 0)


def judge(case: Case, rank: Vector, confidence: Vector) -> Counter[Any]:
    rows = ranked(case, rank)
    hits = [row["bug"] in case.right for row in rows]
    counts: Counter[Any] = Counter(known=bool(case.right), top1=any(hits[:1]), top5=any(hits[:5]))
    chance = 1 / (1 + math.exp(-dot(confidence, confidence_inputs(rows, rank)))) if rows else 0
    for threshold in THRESHOLDS:
        linked = [hit for row, hit in zip(rows[:1], hits) if row["may_link"] and chance >= threshold]
        counts.update({("given", threshold): bool(linked), ("right", threshold): any(linked[:1])})
    return counts


def report_held_out(cases: list[Case]) -> None:
    totals: dict[str, Counter[Any]] = {name: Counter() for name in [*(case.tracker for case in cases), "all"]}
    for fold in range(FOLDS):
        weights = fit([case for case in cases if case.fold != fold])
        for case in (case for case in cases if case.fold == fold):
            for name in [case.tracker, "all"]:
                totals[name].update(judge(case, *weights))
    print(f"{'held out':18} top-1 top-5  precision/recall by likeness alone at", *THRESHOLDS)
    for name, c in totals.items():
        print(f"{name:18} {c['top1'] / c['known']:.3f} {c['top5'] / c['known']:.3f}",
              *(f" {c['right', t] / max(c['given', t], 1):.3f}/{c['right', t] / c['known']:.3f}" for t in THRESHOLDS))


def c_table(name: str, features: list[str], weights: Vector) -> str:
    rows = "".join(f"  [FEATURE_{feature}] = {weight:.2f},\n" for feature, weight in zip(features, weights))
    return f"static const double {name}[N_FEATURES] = {{\n{rows}}};\n\n"


def write_weights(rank: Vector, confidence: Vector) -> None:
    terms = ["BIAS", "PER_MARGIN", "PER_SCORE"]
    (ROOT / "bot/match/bugs/weights.h").write_text(
        "/* Fitted by tests/tuning/fit.py, which writes this file. All are log odds. */\n"
        '#pragma once\n\n#include "bot/match/bugs/likeness.h"\n\n'
        + c_table("rank_weights", FEATURES, rank)
        + c_table("confidence_weights", CONFIDENCE_FEATURES, confidence[len(terms):])
        + "".join(f"#define CONFIDENCE_{name} ({weight:.2f})\n" for name, weight in zip(terms, confidence)))
    subprocess.run(["clang-format", "-i", ROOT / "bot/match/bugs/weights.h"], check=True)


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--write"]):
        sys.exit(__doc__)
    cases = [case for folder in sorted(Path(sys.argv[1]).iterdir()) if folder.is_dir() for case in read_cases(folder)]
    report_held_out(cases)
    if sys.argv[2:]:
        write_weights(*fit(cases))


if __name__ == "__main__":
    main()
