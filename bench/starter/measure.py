#!/usr/bin/env python3
"""Measures a model against the starter model's targets, through the ahem command.

  measure.py DATA [--model MODEL] [--split dev|test] [--ahem COMMAND]

DATA holds clips/ and conversation/. Needs Python 3 and ffmpeg. Prints a Markdown table, and exits
with 1 if a target is missed. Tune on --split dev; the test split and the coughs are for the end.
"""
import argparse
import csv
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import wave
from collections import defaultdict
from pathlib import Path

HELD_OUT_COUGHS = "cough1[3-6]*"  # as mix.hold-out in starter.recipe
TOLERANCE = 0.1  # seconds by which the ends of the same event may differ
TELEPHONE = "highpass=300,highpass=300,lowpass=3400,lowpass=3400,aresample=8000"
QUIET = {
    "silence": "anullsrc=r=16000:cl=mono",
    "hum": "sine=f=50:r=16000",
    "tone": "sine=f=440:r=16000",
    **{
        f"{colour}-{level}": f"anoisesrc=c={colour}:a={level}:r=16000:seed=1"
        for colour in ("white", "pink", "brown")
        for level in (0.001, 0.3)
    },
}


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *map(str, arguments)], check=True)


class Product:
    def __init__(self, command, model):
        self.command, self.model = shlex.split(command), model

    def run(self, name, *arguments):
        line = [*self.command, name, "--model", self.model, *map(str, arguments)]
        done = subprocess.run(line, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        return done.stdout

    def detect(self, files):
        """Maps each file to its (label, start, end)."""
        events = defaultdict(list)
        for row in csv.DictReader(self.run("detect", *files).splitlines(), delimiter="\t"):
            events[Path(row["file"])].append((row["label"], float(row["start"]), float(row["end"])))
        return events

    def timed(self, corpus):
        return json.loads(self.run("eval", corpus, "--json"))["timed"]


def clips(data, split):
    """Maps each label to its (file, seconds)."""
    found = defaultdict(list)
    for manifest in sorted(data.glob("clips/*/manifest.tsv")):
        with manifest.open() as lines:
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
                path = manifest.parent / row["path"]
                if row["split"] == split or (split == "test" and path.match(HELD_OUT_COUGHS)):
                    found[row["label"]].append((path, float(row["seconds"])))
    return found


def convert(files, folder, *options):
    """WAV copies, with the corpus's events."""
    folder.mkdir()
    for file in files:
        ffmpeg("-i", file, *options, folder / f"{file.stem}.wav")
    events = (files[0].parent / "events.tsv").read_text()
    (folder / "events.tsv").write_text(events.replace(".flac\t", ".wav\t"))
    return sorted(folder.glob("*.wav"))


def join(files, output):
    """Returns the second at which each file starts."""
    starts = []
    with wave.open(str(output), "wb") as whole:
        whole.setparams((1, 2, 16000, 0, "NONE", ""))
        for file in files:
            starts.append(whole.getnframes() / 16000)
            with wave.open(str(file)) as piece:
                whole.writeframes(piece.readframes(piece.getnframes()))
    return starts


def agreement(first, second):
    """Events of the first list that the second has too, and a description."""
    free, same, close = list(second), 0, 0
    for label, start, end in first:
        twin = next((e for e in free if e[0] == label and e[1] < end and e[2] > start), None)
        if twin:
            free.remove(twin)
            same += 1
            close += max(abs(twin[1] - start), abs(twin[2] - end)) <= TOLERANCE
    text = f"{same} of {len(first)} again ({close} within {TOLERANCE} s), {len(free)} new"
    return text, same == len(first) and not free


def conversation_rows(ahem, data, scratch):
    files = sorted(data.glob("conversation/*.flac"))
    convert(files, scratch / "telephone", "-af", TELEPHONE, "-c:a", "pcm_mulaw")
    for name, corpus, targets in (
        ("Conversation", data / "conversation", {"laughter": 0.55, "filler": 0.70}),
        ("The same by telephone", scratch / "telephone", {}),
    ):
        for label, score in sorted(ahem.timed(corpus).items(), reverse=True):
            text = "{f1:.2f} ({hits} of {true} found, {false} false)".format(
                **{**score, "f1": score["f1"] or 0}, false=score["found"] - score["hits"]
            )
            target = targets.get(label)
            met = None if target is None else (score["f1"] or 0) >= target
            yield f"{name}: {label} F1", f"{target:.2f}" if target else "", text, met


def invariance_rows(ahem, data, scratch):
    files = sorted(data.glob("conversation/*.flac"))
    pieces = convert(files, scratch / "pieces")
    exact = convert(files, scratch / "float", "-af", "volume=0.1", "-c:a", "pcm_f32le")
    rounded = convert(files, scratch / "rounded", "-af", "volume=0.1")
    whole = scratch / "whole.wav"
    starts = join(pieces, whole)
    events = ahem.detect([*pieces, *exact, *rounded, whole])

    def end_to_end(paths):
        return [(l, at + s, at + e) for path, at in zip(paths, starts) for l, s, e in events[path]]

    for name, others in (
        ("A tenth of the volume", end_to_end(exact)),
        ("A tenth of the volume, rounded to 16 bits", end_to_end(rounded)),
        ("The conversation's files joined into one", events[whole]),
    ):
        yield name, "the same events", *agreement(end_to_end(pieces), others)


def clip_rows(ahem, data, scratch, split):
    banks = clips(data, split)
    for name, source in QUIET.items():
        ffmpeg("-f", "lavfi", "-i", source, "-t", 30, scratch / f"{name}.wav")
        banks["quiet"].append((scratch / f"{name}.wav", 30))
    events = ahem.detect([file for bank in banks.values() for file, _ in bank])

    banks["noise"] += banks["applause"]
    for name, bank, limit in (
        ("read speech", "speech", 0.5),
        ("music", "music", 1),
        ("silence, tones and steady noise", "quiet", 0),
        ("typing or cheering", "noise", None),
    ):
        count = sum(len(events[file]) for file, _ in banks[bank])
        minutes = sum(seconds for _, seconds in banks[bank]) / 60
        target = {None: "", 0: "none"}.get(limit, f"under {limit}")
        met = None if limit is None else count == 0 or count / minutes < limit
        text = f"{count / minutes:.2f} ({count} in {minutes:.1f} min)"
        yield f"False events a minute: {name}", target, text, met

    for name, labels, target, meets in (
        ("Coughs and breaths", ("cough", "breath"), "at most 15%", lambda share: share <= 0.15),
        ("Coughs alone", ("cough",), "", lambda share: None),
        ("Laughs", ("laughter",), "at least 90%", lambda share: share >= 0.9),
    ):
        files = [file for label in labels for file, _ in banks[label]]
        called = sum(any(event[0] == "laughter" for event in events[file]) for file in files)
        if files:
            share = called / len(files)
            text = f"{share:.0%} ({called} of {len(files)})"
            yield f"{name} called laughter", target, text, meets(share)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--ahem", default=shlex.quote(str(Path(__file__).resolve().parents[2] / "ahem")))
    options = parser.parse_args()
    data = options.data.resolve()
    if not (data / "clips").is_dir() or not (data / "conversation").is_dir():
        sys.exit(f"{data}: must hold clips/ and conversation/")
    if not shutil.which("ffmpeg"):
        sys.exit("ffmpeg is not on the PATH")
    ahem = Product(options.ahem, options.model)
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            *conversation_rows(ahem, data, Path(folder)),
            *clip_rows(ahem, data, Path(folder), options.split),
            *invariance_rows(ahem, data, Path(folder)),
        ]
    print("| Measure | Target | Result |\n|---|---|---|")
    for name, target, text, met in rows:
        print(f"| {name} | {target} | {text}{' **missed**' if met is False else ''} |")
    return int(any(met is False for *_, met in rows))


if __name__ == "__main__":
    sys.exit(main())
