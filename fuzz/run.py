"""Seeded fuzzing of everything that Cuecard parses itself.

    python fuzz/run.py                          # a million inputs for every target
    python fuzz/run.py keys tsp --count 50000
    python fuzz/run.py trees --first 81200 --count 100 --trace    # one batch again, with tracebacks

A target is a generator that yields each input before it tries it. A batch of inputs depends only on the
seed and on its first input's number, so a finding can be run again alone. Exits 1 if anything was found.
"""

import argparse
import gc
import importlib
import random
import signal
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

TARGETS = {
    "language": "programs",
    "formulas": "programs",
    "arguments": "calls",
    "keys": "inputs",
    "tsp": "inputs",
    "trees": "scripts",
    "sanitisers": "scripts",
    "files": "files",
    "patches": "reports",
    "junit": "reports",
    "markdown": "reports",
    "numbers": "people",
    "pages": "people",
    "merges": "people",
}
BATCH = 100
BATCH_SECONDS = 20
PROGRESS = 50_000


class Hang(BaseException):
    """No `Exception`, which a card would catch."""


def hang(*_):
    raise Hang(f"a batch took more than {BATCH_SECONDS} s of CPU")


def watch(seconds):
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, hang)
        signal.setitimer(signal.ITIMER_PROF, seconds)


def run_batch(target, rng, count):
    """Each failure, with its input. The target starts afresh after one, since it may be left in any state."""
    while count:
        inputs, current = target(rng), None
        watch(BATCH_SECONDS)
        try:
            current = next(inputs)
            while count:
                count -= 1
                current = next(inputs)
        except (Exception, Hang) as error:
            if current is None:
                raise
            yield error, current
        finally:
            watch(0)


def fuzz(name, options):
    target = getattr(importlib.import_module(TARGETS[name]), name)
    gc.freeze()
    found, start, end = Counter(), time.process_time(), options.first + options.count
    for first in range(options.first, end, BATCH):
        count = min(BATCH, end - first)
        for error, given in run_batch(target, random.Random(f"{name} {options.seed} {first}"), count):
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
            found[place] += 1
            if found[place] <= options.examples:
                print(
                    f"{name} --first {first}: {place}: {str(error)[:200]!a}\n    {given!a:.1500}", flush=True
                )
                if options.trace:
                    traceback.print_exception(error, file=sys.stdout)
        done = first + count - options.first
        if done % PROGRESS == 0 or done == options.count:
            seconds = time.process_time() - start
            print(f"{name}: {done:,} inputs, {found.total():,} failed, {seconds:.0f} s of CPU", flush=True)
    return found.total()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"any of {', '.join(TARGETS)}")
    parser.add_argument("--count", type=int, default=1_000_000, help="inputs for each target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0, help="the number of the first input")
    parser.add_argument("--examples", type=int, default=2, help="inputs to print for each place that fails")
    parser.add_argument("--trace", action="store_true", help="print tracebacks")
    options = parser.parse_args()
    if unknown := set(options.targets) - TARGETS.keys():
        parser.error(f"no such target: {', '.join(unknown)}")
    return int(sum(fuzz(name, options) for name in options.targets or TARGETS) > 0)


if __name__ == "__main__":
    sys.exit(main())
