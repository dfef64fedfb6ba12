package cost

import "github.com/devmath-go/devmath/internal/ir"

// OrdinaryInstructions estimates how many the block loop takes for one vector of a kernel, on a machine that has few operations.
func OrdinaryInstructions(k *ir.Kernel) (count int) {
	for _, n := range k.Ordinary().Live() {
		switch n.Op {
		case ir.OpConst, ir.OpBitcast, ir.OpResult, ir.OpNot, ir.OpNeg: // the last two are mostly absorbed
		case ir.OpLoop:
			count += 100
		default:
			count += instructions(n.Op)
		}
	}
	return count
}

// WorthTolerating reports whether a tolerant form of so many instructions gains on the general loop,
// given those of the kernel's ordinary path.
func WorthTolerating(form, ordinary int) bool { return 2*form <= 3*ordinary+6 }

// WorthComingFirst reports whether a form of k should precede one that tolerates more.
// It should if that takes a fifth more instructions than k, and notably more than the first.
func WorthComingFirst(first, second, k *ir.Kernel) bool {
	ordinary, longer := OrdinaryInstructions(k), OrdinaryInstructions(second)
	return 5*(longer-ordinary) >= ordinary && 16*(longer-OrdinaryInstructions(first)) > ordinary
}

// NeedsForms reports whether the general loop is too slow on common values, given its path for those.
// A long kernel hardly gains from interleaving, so it needs none if that path is about as long as the ordinary one.
func NeedsForms(k, general *ir.Kernel) bool {
	ordinary := OrdinaryInstructions(k)
	return ordinary <= 32 || OrdinaryInstructions(general) > ordinary+max(4, ordinary/9)
}

// ShortEnoughForForm reports whether a form of a less common function is worth its size in every download.
func ShortEnoughForForm(k *ir.Kernel) bool { return OrdinaryInstructions(k) <= 60 }
