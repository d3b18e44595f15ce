#!/usr/bin/env python3
"""Prints the fastest peer's time over Ahem's for each workload, against the targets.

The files hold the JSON lines of peers.py and `ahem bench --json`. Of several lines for one side, the fastest counts.
"""
import argparse, csv, json, statistics, sys
from dataclasses import dataclass
from pathlib import Path

MEAN = "geometric mean"


@dataclass
class Row:
    name: str
    ratio: float
    target: float
    verdict: str
    times: str = ""


def fastest(lines):
    """The best line of each workload."""
    return {line["workload"]: line for line in sorted(lines, key=lambda line: -line["median_ms"])}


def compare(lines):
    if len({(line["device"], line["threads"], line.get("tf32", False)) for line in lines}) > 1:
        sys.exit("ratios.py: the lines differ in device, threads or TF32, so they cannot be compared")
    ours = fastest(line for line in lines if line["peer"] == "ahem")
    theirs = fastest(line for line in lines if line["peer"] != "ahem")
    with Path(__file__).with_name("targets.tsv").open() as file:
        targets = {row["workload"]: row for row in csv.DictReader(file, delimiter="\t")}
    names = [name for name in targets if name in ours and name in theirs]
    if not names:
        sys.exit("ratios.py: no workload was timed on both sides")
    device, rows = lines[0]["device"], []
    for name in names:
        our_ms, peer = ours[name]["median_ms"], theirs[name]
        ratio, target = peer["median_ms"] / our_ms, float(targets[name][device])
        limit = float(targets[name].get(f"{device}_ms", "inf"))
        verdict = "MISSED" if ratio < target else f"MISSED {limit:g} ms" if our_ms > limit else "met"
        rows.append(Row(name, ratio, target, verdict, f"{our_ms:10.3f} {peer['median_ms']:10.3f} {peer['peer']}"))
    mean, target = statistics.geometric_mean(row.ratio for row in rows), float(targets[MEAN][device])
    whole = len(names) == len(targets) - 1
    verdict = f"of only {len(names)} of {len(targets) - 1} workloads" if not whole else "met" if mean >= target else "MISSED"
    return [*rows, Row(MEAN, mean, target, verdict)]


def plot(rows, device, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 1.4 + 0.32 * len(rows)), layout="constrained")
    axes, names = figure.subplots(), [row.name for row in rows]
    colours = ["#d55e00" if row.verdict.startswith("MISSED") else "#0072b2" for row in rows]
    axes.barh(names, [row.ratio - 1 for row in rows], left=1, color=colours, height=0.6)
    axes.scatter([row.target for row in rows], names, marker="|", s=260, color="black", label="target", zorder=3)
    axes.axvline(1, color="grey", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlim(min(0.8, 0.8 * min(row.ratio for row in rows)), 1.3 * max(max(row.ratio, row.target) for row in rows))
    axes.secondary_yaxis("right").set_yticks(range(len(rows)), [f"{row.ratio:.2f}x" for row in rows])
    axes.invert_yaxis()
    axes.set_title(f"The fastest peer's time over Ahem's ({device}, float32)")
    figure.legend(loc="outside lower right", frameon=False)
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--plot", type=Path, help="an .svg or .png file to write")
    args = parser.parse_args()
    lines = [json.loads(line) for path in args.files for line in path.read_text().splitlines() if line.startswith("{")]
    rows = compare(lines)
    print(f"{'workload':20} {'ahem ms':>10} {'peer ms':>10} {'fastest peer':19} {'ratio':>7} {'target':>6}")
    for row in rows:
        print(f"{row.name:20} {row.times:41} {row.ratio:6.2f}x {row.target:5g}x  {row.verdict}")
    if args.plot:
        plot(rows, lines[0]["device"], args.plot)


if __name__ == "__main__":
    main()
