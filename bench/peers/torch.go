package peers

import (
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// TorchWorkload is the name of the workload that [TorchBlackScholes] computes.
const TorchWorkload = "BlackScholes"

const torchBlackScholes = `
import sys, timeit, torch

def price(S, K, T, r=0.02, sigma=0.3):
    spread = sigma * torch.sqrt(T)
    d1 = (torch.log(S / K) + (r + sigma * sigma / 2) * T) / spread
    presentK = K * torch.exp(-r * T)
    call = S * torch.special.ndtr(d1) - presentK * torch.special.ndtr(d1 - spread)
    return call, call - S + presentK

for n in sys.argv[2:]:
    f = torch.compile(price, dynamic=False) if sys.argv[1] == "compile" else price
    draw = lambda lo, hi: torch.empty(int(n), dtype=torch.float64, device="cuda").uniform_(lo, hi)
    args = draw(50, 150), draw(50, 150), draw(0.1, 5)
    print("%.9fs" % min(timeit.repeat(lambda: (f(*args), torch.cuda.synchronize()), number=1, repeat=50)))
`

// TorchBlackScholes returns PyTorch's best time at each length, on resident float64 data. The mode is eager or compile.
func TorchBlackScholes(mode string, lengths []int) (times []time.Duration, err error) {
	command := exec.Command("python3", "-c", torchBlackScholes, mode)
	for _, n := range lengths {
		command.Args = append(command.Args, fmt.Sprint(n))
	}
	var complaints strings.Builder
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("python3 with torch: %w: %s", err, lastPart(complaints.String()))
	}
	for field := range strings.FieldsSeq(string(out)) {
		if best, err := time.ParseDuration(field); err == nil {
			times = append(times, best)
		}
	}
	if len(times) != len(lengths) {
		return nil, fmt.Errorf("python3 with torch printed %q", out)
	}
	return times, nil
}
