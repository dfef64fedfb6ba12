# The programs of package examples, as a user of PyTorch would write them. This file is run as part of torch_gpu.py.
#
# Each takes flat tensors by the names of its ports, and returns a function that makes one run and gives its outputs.
# In it, form(f, *inputs) is such a run of f, compiled or not. The constants are those of package ported.


def RMSNorm(form, x, weight, **_):
    return form(lambda x, weight: F.rms_norm(x, weight.shape, weight, 1e-5), x.view(-1, len(weight)), weight)


def LayerNorm(form, x, weight, bias, **_):
    return form(lambda x, weight, bias: F.layer_norm(x, weight.shape, weight, bias), x.view(-1, len(weight)), weight, bias)


def rope(form, rotate, x, position):
    def run(x, position, frequency):
        angle = position * frequency
        return rotate(x, angle.cos(), angle.sin())

    frequency = 1e4 ** (-torch.arange(64, device=x.device) / 64)
    return form(run, x.view(-1, 128), position.view(-1, 1), frequency)


def RoPEInterleaved(form, x, position, **_):
    def rotate(x, cos, sin):
        a, b = x[:, 0::2], x[:, 1::2]
        return torch.stack([a * cos - b * sin, b * cos + a * sin], -1)

    return rope(form, rotate, x, position)


def RoPEHalves(form, x1, position, **_):
    def rotate(x, cos, sin):
        a, b = x.chunk(2, -1)
        return torch.cat([a * cos - b * sin, b * cos + a * sin], -1)

    return rope(form, rotate, x1, position)


def CausalSoftmax(form, x, position, **_):
    def run(x, position, column):
        return torch.softmax(x.masked_fill(column > position, -math.inf), -1)

    x = x.view(len(position), -1)
    return form(run, x, position.view(-1, 1), torch.arange(x.shape[1], dtype=torch.int32, device=x.device))


def CrossEntropy(form, logits, label, **_):
    return form(lambda x, label: F.cross_entropy(x, label, reduction="none"), logits.view(len(label), -1), label.long())


def quantize(form, x, largest, narrow):
    def run(x):
        scale = x.abs().amax(-1, keepdim=True) / largest
        return scale, narrow(x / scale)

    return form(run, x.view(-1, 32))


def QuantizeInt8(form, x, **_):
    return quantize(form, x, 127, lambda x: x.round().to(torch.int8))


def QuantizeFloat8(form, x, **_):
    return quantize(form, x, 448, lambda x: x.to(torch.float8_e4m3fn))


def Dropout(form, x, **_):
    return form(lambda x: F.dropout(x, 0.1), x)


def Adam(form, w, g, m, v, **_):
    def run(w, g, m, v):
        m, v = torch.lerp(m, g, 0.1), torch.addcmul(0.999 * v, g, g, value=0.001)
        return torch.addcdiv(w, m, (v * 1000).sqrt() + 1e-8, value=-0.01), m, v

    def fused():
        torch._fused_adam_([w], [g], [m], [v], [], [step], lr=1e-3, beta1=0.9, beta2=0.999, weight_decay=0, eps=1e-8, amsgrad=False, maximize=False)
        return w

    step = torch.ones((), device=w.device)
    return fused if form is as_written else form(run, w, g, m, v)


def CosineSearch(form, vectors, query, **_):
    def run(vectors, query):
        score = F.cosine_similarity(vectors, query, -1)
        return score, score.argmax()

    return form(run, vectors.view(-1, len(query)), query)


def NBody(form, x, y, z, mass, **_):
    def run(x, y, z, mass):
        d = [p - p[:, None] for p in (x, y, z)]
        square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 1e-4
        pull = mass * square.rsqrt() / square
        return [(part * pull).sum(-1) for part in d]

    return form(run, x, y, z, mass)


def Mandelbrot(form, count, **_):
    # PyTorch has no loop for each element. So all pixels take all rounds, some at a time.
    def rounds(x, y, count, cx, cy):
        for _ in range(8):
            xx, yy = x * x, y * y
            x, y, count = xx - yy + cx, 2 * x * y + cy, count + (xx + yy <= 4)
        return x, y, count

    def run():
        state = first
        for _ in range(256 // 8):
            state = form(rounds, *state, cx, cy)()
        return state[2]

    side = math.isqrt(len(count))
    steps = torch.arange(side, device=count.device) * (2.5 / side)
    cx, cy = (steps - 2).view(1, -1), (1.25 - steps).view(-1, 1)
    first = cx.repeat(side, 1), cy.repeat(1, side), torch.zeros_like(count).view(side, side)
    return run


def MonteCarlo(form, n, S, **_):
    def run(S):
        z = torch.randn(n, device=S.device)
        return (S * torch.exp(0.04 + 0.2 * math.sqrt(0.5) * z) - 40).clamp_min(0).mean() * math.exp(-0.05)

    return form(run, S.float())


# How far results may be from ours, where that is more than rounding: through another generator, chaos, or angles in float32.
TOLERANCES = dict(Dropout=0.6, MonteCarlo=0.1, Mandelbrot=0.05, RoPEInterleaved=1e-3, RoPEHalves=1e-3)
