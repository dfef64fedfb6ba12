"""Compiles and times formulas with PyTorch on a GPU, in its eager and its compiled mode.

Each line of input is a request in JSON, and gets one line in reply. python.go has the types of both.
The argument is the text of torch_examples.py.
"""

import base64, functools, json, linecache, math, operator, os, sys, time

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
    Sum=torch.sum,
    Dot=torch.dot,
    MaxOf=torch.amax,
    Softmax=lambda x: torch.softmax(x, -1),
    LogSumExp=lambda x: torch.logsumexp(x, -1),
    RMSNorm=lambda x, weight: F.rms_norm(x, weight.shape, weight, 1e-5),
    LayerNorm=lambda x, weight, bias: F.layer_norm(x, weight.shape, weight, bias))

formulas, examples, functions, first_runs = {}, {}, {}, {}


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
    start = time.perf_counter()
    run()
    torch.cuda.synchronize()
    if time.perf_counter() - start > 0.01:  # then a wait makes no difference
        queued = 1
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


def as_written(f, *inputs):
    return functools.partial(f, *inputs)


def compiling():
    """Returns the form of an example that compiles its one function on the first run."""
    compiled = []

    def form(f, *inputs):
        if not compiled:
            compiled.append(compiled_form(f, len(inputs)))
        return functools.partial(compiled[0], *inputs)

    return form


def tensor_of(array):
    """A complex number comes as two parts, and a type that PyTorch names otherwise as bytes."""
    name = dict(complex64="float32").get(array["Type"], array["Type"])
    start = torch.frombuffer(bytearray(base64.b64decode(array["Start"])), dtype=torch.uint8)
    return repeated(start, [array["Bytes"]]).view(getattr(torch, name, torch.uint8))


def bind_example(example, form):
    return globals()[example["Name"]](form, n=example["N"], **{a["Name"]: tensor_of(a) for a in example["Arrays"]})


def compile_example(request):
    key, form = request["Key"], compiling()
    run = bind_example(request["Example"], form)
    torch.cuda.synchronize()
    start = time.perf_counter()
    run()
    torch.cuda.synchronize()
    examples[key], functions[key], first_runs[key] = request["Example"], dict(eager=as_written, compiled=form), time.perf_counter() - start
    return []


def time_example(request):
    key, reply = request["Key"], []
    example, want = examples[key], tensor_of(request["Want"]).double()
    for mode, form in functions[key].items():
        run = bind_example(example, form)
        got = run()
        got = (got if torch.is_tensor(got) else got[0]).reshape(-1)[:len(want)].double()
        apart = float((got - want).norm() / want.norm())
        reply.append(dict(
            Peer=mode, Error="" if apart <= TOLERANCES.get(example["Name"], 1e-4) else f"the results are {apart:.2g} from ours",
            Nanoseconds=1e9 * best_time(run, request["Queued"], request["Seconds"]),
            FirstNanoseconds=1e9 * first_runs[key] if mode == "compiled" else 0))
    return reply


linecache.cache["torch_examples.py"] = len(sys.argv[1]), None, sys.argv[1].splitlines(True), "torch_examples.py"
exec(compile(sys.argv[1], "torch_examples.py", "exec"))

for line in sys.stdin:
    request = json.loads(line)
    if request["Example"] or request["Key"] in examples:
        reply = dict(compile=compile_example, time=time_example)[request["Do"]](request)
    else:
        reply = dict(load=load, compile=compile_formula, time=time_formula)[request["Do"]](request)
    torch.cuda.empty_cache()
    print(json.dumps(reply), file=replies, flush=True)
