package programs

import (
	"testing"

	"github.com/devmath-go/devmath/internal/ir"
)

// The back ends' tests are worth only as much as these programs cover.

func TestEveryOperationHasAProgram(t *testing.T) {
	type form struct {
		ir.Op
		ir.Width
	}
	seen := map[form]bool{{ir.OpFromFloat16, ir.W64}: true, {ir.OpToFloat16, ir.W64}: true, {ir.OpMulWide, ir.W32}: true}
	for _, k := range ForOperations() {
		for _, n := range k.Live() {
			seen[form{n.Op, n.Width}] = true
		}
	}
	for op := range ir.CommonOps {
		if control := ir.OpRare <= op && op <= ir.OpExit; !control && !(seen[form{op, ir.W32}] && seen[form{op, ir.W64}]) {
			t.Errorf("%v is missing at some width", op)
		}
	}
}

// depth returns how deeply an operation nests in itself.
func depth(program []ir.Statement, op ir.Op) (deepest int) {
	for _, s := range program {
		inner := depth(s.Body, op)
		if s.Op == op {
			inner++
		}
		deepest = max(deepest, inner)
	}
	return deepest
}

func TestRandomProgramsReachTheLimits(t *testing.T) {
	fewest, most, loops, rarePaths, variables := 40, 1, 0, 0, 0
	for seed := range uint64(250) {
		k := Random(seed)
		fewest, most = min(fewest, len(k.Params)), max(most, len(k.Params))
		loops, rarePaths = max(loops, depth(k.Structure(), ir.OpLoop)), max(rarePaths, depth(k.Structure(), ir.OpRare))
		for _, n := range k.Live() {
			variables = max(variables, len(n.Results))
		}
	}
	if fewest != 1 || most < 39 || loops < 3 || rarePaths < 2 || variables <= 32 {
		t.Errorf("%d to %d arguments, loops %d deep, rare paths %d deep, and %d variables", fewest, most, loops, rarePaths, variables)
	}
}
