"""`make bench`: print each benchmark's figures. Simulated inputs are kept in bench/."""

import sys
from importlib import import_module
from pathlib import Path

MODULES = sorted(path.stem for path in Path(__file__).parent.glob("bench_*.py"))
BENCHMARKS = {
    name.removeprefix("bench_"): function
    for module in MODULES
    for name, function in vars(import_module(f"benchmarks.{module}")).items()
    if name.startswith("bench_")
}

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {' '.join(BENCHMARKS)}")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
    for label, value in BENCHMARKS[name]():
        print(
            f"  {label}: {value:.4g}" if isinstance(value, float) else f"  {label}: {value}",
            flush=True,
        )
