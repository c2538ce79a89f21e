"""`make bench` runs every benchmark, and `make bench ONLY=clicks` runs one."""

import os
import sys
from importlib import import_module

NAMES = ["rules", "clicks", "checks", "mutation", "simulation", "solver", "grading", "memory"]
NAMES += ["start_up", "scaling"]

# One core, for us and for the peers. NumPy reads this when it loads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

met = []
for name in sys.argv[1:] or NAMES:
    print(f"\n{name}", flush=True)
    for what, figure, target, ok in import_module(f"benchmarks.{name}").measure():
        print(f"  {'ok    ' if ok else 'MISSED'} {what}: {figure} (target: {target})", flush=True)
        met.append(ok)
sys.exit(0 if all(met) else 1)
