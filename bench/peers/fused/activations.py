"""Times PyTorch's own activations on one core, for activations.go. Each request and each reply is a line of JSON."""
import base64
import json
import sys
import time

import torch
import torch.nn.functional as F

# Each comes as users call it, and with its output allocated beforehand. The faster counts.
FUNCTIONS = {
    "Sigmoid": (torch.sigmoid, lambda x, y: torch.sigmoid(x, out=y)),
    "SiLU": (F.silu, lambda x, y: torch.ops.aten.silu.out(x, out=y)),
    "Softplus": (F.softplus, lambda x, y: torch.ops.aten.softplus.out(x, out=y)),
    "GELU": (F.gelu, lambda x, y: torch.ops.aten.gelu.out(x, out=y)),
}
TYPES = {32: torch.float32, 64: torch.float64}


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


def answer(request):
    allocating, into = FUNCTIONS[request["Key"]]
    data = bytearray(base64.b64decode(request["Runs"][0]))
    x = torch.frombuffer(data, dtype=TYPES[request["Formula"]["Bits"]]).clone()  # which aligns it
    y = torch.empty_like(x)
    calls = (lambda: allocating(x), lambda: into(x, y))
    return {"Peer": "PyTorch", "Nanoseconds": min(best_nanoseconds(call, request["Seconds"]) for call in calls)}


torch.set_num_threads(1)
torch.set_grad_enabled(False)
for line in sys.stdin:
    print(json.dumps([answer(json.loads(line))]), flush=True)
