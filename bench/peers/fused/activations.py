"""Times PyTorch's own activations on one core, and prints them as JSON for activations.go.

Arguments: the seconds to spend on each figure, and then the numbers of elements.
"""
import json
import sys
import time

import torch
import torch.nn.functional as F

# Each comes as users call it, and with its output allocated beforehand. The range is that of devmath's inputs.
FUNCTIONS = {
    "Sigmoid": (10, torch.sigmoid, lambda x, y: torch.sigmoid(x, out=y)),
    "SiLU": (10, F.silu, lambda x, y: torch.ops.aten.silu.out(x, out=y)),
    "Softplus": (10, F.softplus, lambda x, y: torch.ops.aten.softplus.out(x, out=y)),
    "GELU": (6, F.gelu, lambda x, y: torch.ops.aten.gelu.out(x, out=y)),
}


def best_nanoseconds(call, seconds):
    calls, best = 8, float("inf")
    call()
    end = time.perf_counter() + seconds
    while best == float("inf") or time.perf_counter() < end:
        start = time.perf_counter_ns()
        for _ in range(calls):
            call()
        best = min(best, (time.perf_counter_ns() - start) / calls)
    return best


def main(seconds, sizes):
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    timed = []
    for name, (radius, allocating, into) in FUNCTIONS.items():
        for kind in ("float32", "float64"):
            for n in sizes:
                x = torch.empty(n, dtype=getattr(torch, kind)).uniform_(-radius, radius)
                y = torch.empty_like(x)
                best = min(best_nanoseconds(lambda: allocating(x), seconds), best_nanoseconds(lambda: into(x, y), seconds))
                timed.append({"Name": name, "Type": kind, "Length": n, "Nanoseconds": best})
    json.dump(timed, sys.stdout)


main(float(sys.argv[1]), [int(n) for n in sys.argv[2:]])
