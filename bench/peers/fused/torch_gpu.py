"""Compiles and times formulas with PyTorch on a GPU, in its eager and its compiled mode.

Each line of input is a request in JSON, and gets one line in reply. python.go has the types of both.
"""

import base64, json, linecache, math, operator, os, sys, time

# Replies have the standard output to themselves, whatever the libraries print.
replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)

import torch
import torch.nn.functional as F

torch.set_grad_enabled(False)
torch.set_num_threads(1)
STORED = {16: torch.bfloat16, 32: torch.float32, 64: torch.float64}

OPERATIONS = dict(
    {f: getattr(torch, f) for f in "sqrt exp log log1p sin cos asin tanh abs where rsqrt erf".split()},
    add=operator.add, sub=operator.sub, mul=operator.mul, div=operator.truediv, neg=operator.neg, less=operator.lt,
    max=torch.clamp_min, min=torch.clamp_max, normcdf=torch.special.ndtr, constant=float,
    sum=lambda x: x.sum(-1, keepdim=True), largest=lambda x: x.amax(-1, keepdim=True))

# Where PyTorch has one function for a whole formula, both modes call that.
BUILT_IN = dict(
    Axpy=lambda x, y: torch.add(y, x, alpha=1.5),
    LeakyReLU=F.leaky_relu,
    Huber=lambda x, target: F.huber_loss(x, target, reduction="none"),
    Softplus=F.softplus,
    TanhGELU=lambda x: F.gelu(x, approximate="tanh"),
    GELU=F.gelu,
    Softmax=lambda x: torch.softmax(x, -1),
    LogSumExp=lambda x: torch.logsumexp(x, -1),
    RMSNorm=lambda x, weight: F.rms_norm(x, weight.shape, weight, 1e-5),
    LayerNorm=lambda x, weight, bias: F.layer_norm(x, weight.shape, weight, bias))

formulas, functions, first_runs = {}, {}, {}


def eager_form(formula):
    if built_in := BUILT_IN.get(formula["Name"].removesuffix("BF16")):
        return lambda *inputs: [built_in(*inputs)]
    stored = STORED[formula["Bits"]]
    real = torch.promote_types(stored, torch.float32)
    scope = dict(OPERATIONS, widen=lambda x: x.to(real), narrow=lambda x: x.to(stored))
    exec(formula["Source"], scope)
    return scope["on_arrays"]


def compiled_form(eager, inputs):
    # Dynamo keeps what it compiles by a function's code, and tries each in turn. So each formula and size gets its own.
    name, names = f"formula{len(functions)}", ", ".join(f"a{i}" for i in range(inputs))
    source = f"def {name}({names}):\n    return eager({names})"
    linecache.cache[name + ".py"] = len(source), None, source.splitlines(True), name + ".py"
    scope = dict(eager=eager)
    exec(compile(source, name + ".py", "exec"), scope)
    return torch.compile(scope[name], dynamic=False, fullgraph=True)


def repeated(run, shape):
    size = math.prod(shape)
    return run.cuda().repeat(-(-size // len(run)))[:size].reshape(shape).clone()


def best_time(run, queued, budget):
    """Returns the seconds of a run, as the best of samples in which so many are queued before one wait."""
    best, samples, start = math.inf, 0, time.perf_counter()
    while samples < 3 or time.perf_counter() - start < budget:
        before = time.perf_counter()
        for _ in range(queued):
            run()
        torch.cuda.synchronize()
        best, samples = min(best, time.perf_counter() - before), samples + 1
    return best / queued


def load(request):
    # The compiler's own start is not counted against any formula.
    torch.compile(lambda x: x.cos() + 7)(torch.ones(99, device="cuda"))
    return [dict(Peer="PyTorch", Version=torch.__version__)]


def compile_formula(request):
    key, formula = request["Key"], request["Formula"]
    inputs = [torch.rand(a["Shape"], dtype=STORED[formula["Bits"]], device="cuda") for a in formula["Arrays"] if a["Input"]]
    eager = eager_form(formula)
    torch.cuda.synchronize()
    start = time.perf_counter()
    compiled = compiled_form(eager, len(inputs))
    compiled(*inputs)
    torch.cuda.synchronize()
    formulas[key], functions[key], first_runs[key] = formula, dict(eager=eager, compiled=compiled), time.perf_counter() - start
    return []


def time_formula(request):
    key, reply = request["Key"], []
    formula = formulas[key]
    runs = [torch.frombuffer(bytearray(base64.b64decode(run)), dtype=STORED[formula["Bits"]]) for run in request["Runs"]]
    inputs = [repeated(run, a["Shape"]) for run, a in zip(runs, formula["Arrays"]) if a["Input"]]
    for mode, function in functions[key].items():
        starts = [x.reshape(-1)[:formula["Returned"]].cpu() for x in function(*inputs)]
        reply.append(dict(
            Peer=mode, Results=[base64.b64encode(x.view(torch.uint8).numpy().tobytes()).decode() for x in starts],
            Nanoseconds=1e9 * best_time(lambda: function(*inputs), request["Queued"], request["Seconds"]),
            FirstNanoseconds=1e9 * first_runs[key] if mode == "compiled" else 0))
    return reply


for line in sys.stdin:
    request = json.loads(line)
    reply = dict(load=load, compile=compile_formula, time=time_formula)[request["Do"]](request)
    torch.cuda.empty_cache()
    print(json.dumps(reply), file=replies, flush=True)
