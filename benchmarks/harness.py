"""What the benchmarks share: options, CPU timing and the table that they print."""

import argparse
import gc
import statistics
import time
from pathlib import Path
from typing import NamedTuple


class Figure(NamedTuple):
    """One measure of ours beside a peer's from the same run, in one unit, where less is better."""

    name: str
    ours: float
    peer: float
    unit: str
    peer_name: str


def cpu_ms(job, runs=5, prepare=None):
    """The median CPU time of `job`, after a run that warms it. `prepare` makes its argument, untimed."""
    times = []
    for _ in range(runs + 1):
        arguments = [prepare()] if prepare else []
        gc.collect()
        start = time.process_time()
        job(*arguments)
        times.append((time.process_time() - start) * 1000)
    return statistics.median(times[1:])


def options():
    parser = argparse.ArgumentParser()
    parser.add_argument("--corpus", type=Path, help="a folder of OpenUI samples with their signatures.json")
    parser.add_argument("--before", type=Path, help="the src folder of an earlier release, to start beside")
    parser.add_argument("--quick", action="store_true", help="leave out the largest inputs")
    return parser.parse_args()


def report(figures):
    print("| Figure | Cuecard | Beside | Its figure | Its figure ÷ ours |\n|---|--:|---|--:|--:|")
    for name, ours, peer, unit, peer_name in figures:
        ratio = f"{peer / ours:.2f}" if ours else "–"
        print(f"| {name} | {ours:,.4g} {unit} | {peer_name} | {peer:,.5g} {unit} | {ratio} |", flush=True)


def main(run):
    report(run(options()))
