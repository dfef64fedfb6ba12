"""Compiles and times formulas with JAX, torch.compile and Numba, on one core.

Arguments: the number of this worker, and the instruction set. Each line of input is a request
in JSON, and gets one line in reply. python.go has the types of both.
"""

import base64, ctypes, json, linecache, math, operator, os, sys, time

number, level = int(sys.argv[1]), sys.argv[2]

# conda-forge's Inductor finds no vector instructions, and silently writes scalar code, unless SLEEF is preloaded.
sleef = os.path.join(sys.prefix, "lib", "libsleef.so")
if os.path.exists(sleef) and sleef not in os.environ.get("LD_PRELOAD", ""):
    os.environ["LD_PRELOAD"] = sleef
    os.execv(sys.executable, sys.orig_argv)

# XLA has no switch that keeps all its work on one thread, but it sizes its pools by the cores that it may use.
cores = sorted(os.sched_getaffinity(0))
os.sched_setaffinity(0, {cores[number % len(cores)]})

# Replies have the standard output to themselves, whatever the libraries print.
replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)

import numpy as np

ARITHMETIC = dict(add=operator.add, sub=operator.sub, mul=operator.mul, div=operator.truediv, neg=operator.neg, less=operator.lt)
FUNCTIONS = "sqrt exp log log1p sin cos asin tanh".split()
STORED = {16: np.uint16, 32: np.float32, 64: np.float64}  # a BFloat16 travels as its bits


def define(formula, function, operations):
    scope = dict(ARITHMETIC, **operations)
    exec(formula["Source"], scope)
    return scope[function]


def unchanged(x):
    return x


def inputs_of(formula, arrays):
    return [x for x, a in zip(arrays, formula["Arrays"]) if a["Input"]]


def outputs_of(formula, arrays):
    return [x for x, a in zip(arrays, formula["Arrays"]) if a["Output"]]


# A peer's compile method returns a function that binds the compiled formula to NumPy arrays.
# That returns two more: one runs the formula, and the other gives its outputs as NumPy arrays.


class XLA:
    def __init__(self):
        vectors = {"avx512": "--xla_cpu_prefer_vector_width=512", "avx2": "--xla_cpu_max_isa=AVX2"}.get(level, "")
        os.environ.update(JAX_PLATFORMS="cpu", XLA_FLAGS="--xla_cpu_multi_thread_eigen=false " + vectors)
        global jax, jnp
        import jax, jax.numpy as jnp, jax.scipy.special

        jax.config.update("jax_enable_x64", True)
        jax.config.update("jax_cpu_enable_async_dispatch", False)
        self.version = "JAX " + jax.__version__

    def compile(self, formula, shapes):
        stored = {16: jnp.bfloat16, 32: jnp.float32, 64: jnp.float64}[formula["Bits"]]
        real = jnp.promote_types(stored, jnp.float32)
        compute = define(formula, "on_arrays", dict(
            {name: getattr(jnp, name) for name in FUNCTIONS + ["abs", "where"]},
            max=jnp.maximum, min=jnp.minimum, rsqrt=jax.lax.rsqrt, erf=jax.lax.erf, normcdf=jax.scipy.special.ndtr,
            sum=lambda x: x.sum(-1, keepdims=True), largest=lambda x: x.max(-1, keepdims=True),
            constant=float, widen=lambda x: x.astype(real), narrow=lambda x: x.astype(stored)))
        written = [i for i, a in enumerate(formula["Arrays"]) if a["Output"]]

        # XLA writes the outputs into the buffers that it is given to keep.
        jitted = jax.jit(lambda *arrays: compute(*inputs_of(formula, arrays)), donate_argnums=written, keep_unused=True)
        compiled = jitted.lower(*[jax.ShapeDtypeStruct(shape, stored) for shape in shapes]).compile()

        def bind(arrays):
            arrays = [jnp.array(x.view(stored)) for x in arrays]

            def run():
                for i, output in zip(written, compiled(*arrays)):
                    arrays[i] = output
                output.block_until_ready()

            return run, lambda: [np.array(arrays[i].reshape(-1)[:formula["Returned"]]) for i in written]

        return bind


class Inductor:
    def __init__(self):
        os.environ.update(OMP_NUM_THREADS="1", TORCHINDUCTOR_COMPILE_THREADS="1", CUDA_VISIBLE_DEVICES="")
        if level in ("avx2", "avx512"):
            os.environ["ATEN_CPU_CAPABILITY"] = level
        global torch
        import torch
        from torch._inductor.cpu_vec_isa import pick_vec_isa

        torch.set_num_threads(1)
        torch.set_grad_enabled(False)
        if not pick_vec_isa():
            raise RuntimeError("Inductor would write scalar code")
        self.count = 0
        self.version = f"PyTorch {torch.__version__} with vectors of {pick_vec_isa().bit_width()} bits"

    def compile(self, formula, shapes):
        stored = {16: torch.bfloat16, 32: torch.float32, 64: torch.float64}[formula["Bits"]]
        real = torch.promote_types(stored, torch.float32)
        compute = define(formula, "on_arrays", dict(
            {f: getattr(torch, f) for f in FUNCTIONS + ["abs", "where", "rsqrt", "erf"]},
            max=torch.clamp_min, min=torch.clamp_max, normcdf=torch.special.ndtr,
            sum=lambda x: x.sum(-1, keepdim=True), largest=lambda x: x.amax(-1, keepdim=True),
            constant=float, widen=lambda x: x.to(real), narrow=lambda x: x.to(stored)))

        # Dynamo keeps what it compiles by a function's code, and tries each in turn. So each formula and size gets its own.
        # It must find the source, or else it calls the function through a wrapper, whose code all would share.
        self.count += 1
        name = f"store{self.count}"
        names = [f"a{i}" for i in range(len(shapes))]
        outputs, inputs = ", ".join(outputs_of(formula, names)), ", ".join(inputs_of(formula, names))
        source = f"def {name}({', '.join(names)}):\n    for output, result in zip([{outputs}], compute({inputs})): output.copy_(result)"
        linecache.cache[name + ".py"] = len(source), None, source.splitlines(True), name + ".py"
        scope = dict(compute=compute)
        exec(compile(source, name + ".py", "exec"), scope)
        compiled = torch.compile(scope[name], dynamic=False, fullgraph=True)

        def bind(arrays):
            tensors = [torch.from_numpy(x).view(stored) for x in arrays]
            return lambda: compiled(*tensors), lambda: outputs_of(formula, arrays)

        run, _ = bind([aligned(shape, STORED[formula["Bits"]]) for shape in shapes])
        run()  # the first call compiles
        return bind


class Numba:
    def __init__(self):
        if level == "avx2":
            import llvmlite.binding

            features = llvmlite.binding.get_host_cpu_features()
            features.update({name: False for name in features if name.startswith(("avx512", "avx10", "evex", "amx"))})
            os.environ["NUMBA_CPU_FEATURES"] = features.flatten()
        global numba
        import numba

        self.version = "Numba " + numba.__version__
        self.compiled = {}  # by source, as one loop serves all sizes
        # The freedoms that the C loops have, with which LLVM vectorizes reductions.
        self.jit = numba.njit(fastmath={"reassoc", "nsz", "nnan", "ninf"}, error_model="numpy")

    def operations(self, bits):
        jit, real = self.jit, np.float64 if bits == 64 else np.float32
        widen = narrow = jit(unchanged)
        if bits == 16:
            widen = jit(lambda x: np.uint32(np.uint32(x) << 16).view(np.float32))

            @jit
            def narrow(x):
                pattern = np.float32(x).view(np.uint32)
                return np.uint16(np.uint32(pattern + 0x7FFF + (pattern >> 16 & 1)) >> 16)

        return dict(
            {name: getattr(math, name) for name in FUNCTIONS + ["erf"]},
            where=jit(lambda condition, x, y: x if condition else y), rsqrt=jit(lambda x: real(1) / math.sqrt(x)),
            normcdf=jit(lambda x: math.erfc(x * real(-math.sqrt(0.5))) * real(0.5)),
            np=np, constant=real, widen=widen, narrow=narrow, start_add=0.0, start_max=-3e38)

    def compile(self, formula, shapes):
        key = formula["Source"], formula["Bits"]
        if key not in self.compiled:
            loops = self.compiled[key] = self.jit(define(formula, "in_loops", self.operations(formula["Bits"])))
            loops.compile((numba.int64, *[numba.from_dtype(STORED[formula["Bits"]])[::1] for _ in shapes]))
        loops = self.compiled[key]

        def bind(arrays):
            flat = [x.reshape(-1) for x in arrays]
            n = flat[0].size
            return lambda: loops(n, *flat), lambda: outputs_of(formula, arrays)

        return bind


def aligned(shape, dtype):
    """Returns zeros that start on a cache line, as the arrays of the other contenders do."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64:][:size].view(dtype).reshape(shape)


def fill(array, run):
    flat = array.reshape(-1)
    for start in range(0, flat.size, run.size):
        flat[start:start + run.size] = run[:flat.size - start]


def best_time(run, budget):
    """Returns the seconds of a call, as the best of samples of at least 0.1 ms."""

    def sample(times):
        start = time.perf_counter()
        for _ in range(times):
            run()
        return time.perf_counter() - start

    start, times = time.perf_counter(), 1
    while (best := sample(times)) < 1e-4:
        times *= 2
    samples = 1
    while (spent := time.perf_counter() - start) < budget or (samples < 3 and spent < 0.25):
        best, samples = min(best, sample(times)), samples + 1
    return best / times


peers, formulas, binders = {}, {}, {}


def describe(error):
    return f"{type(error).__name__}: {error}".strip().split("\n")[0]


def load(request):
    reply = []
    for name, peer in dict(XLA=XLA, Inductor=Inductor, Numba=Numba).items():
        try:
            peers[name] = peer()
            reply.append(dict(Peer=name, Version=peers[name].version))
        except Exception as error:
            reply.append(dict(Peer=name, Error=describe(error)))
    return reply


def compile_formula(request):
    formula, reply = request["Formula"], []
    formulas[request["Key"]] = formula
    for name, peer in peers.items():
        try:
            binders[request["Key"], name] = peer.compile(formula, [tuple(a["Shape"]) for a in formula["Arrays"]])
        except Exception as error:
            reply.append(dict(Peer=name, Error=describe(error)))
    return reply


def time_formula(request):
    formula, reply = formulas[request["Key"]], []
    stored = STORED[formula["Bits"]]
    runs = [np.frombuffer(base64.b64decode(run), stored) for run in request["Runs"]]
    arrays = [aligned(a["Shape"], stored) for a in formula["Arrays"]]
    for array, run in zip(inputs_of(formula, arrays), inputs_of(formula, runs)):
        fill(array, run)
    for name in peers:
        if bind := binders.get((request["Key"], name)):
            for array, run in zip(outputs_of(formula, arrays), outputs_of(formula, runs)):
                fill(array, run)
            run, outputs = bind(arrays)
            run()
            results = [base64.b64encode(x.reshape(-1)[:formula["Returned"]].tobytes()).decode() for x in outputs()]
            reply.append(dict(Peer=name, Results=results, Nanoseconds=1e9 * best_time(run, request["Seconds"])))
    return reply


for line in sys.stdin:
    request = json.loads(line)
    reply = dict(load=load, compile=compile_formula, time=time_formula)[request["Do"]](request)
    ctypes.CDLL(None).malloc_trim(0)  # as malloc is told to keep what is freed
    print(json.dumps(reply), file=replies, flush=True)
