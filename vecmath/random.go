package vecmath

import (
	"github.com/devmath-go/devmath/internal/kernels/tiled"
	"github.com/devmath-go/devmath/num"
)

// RandomBits sets dst[i] to random word number offset+i for the seed. Nothing else decides it, so any split of
// the work, among calls, goroutines or machines, gives the same words. The numbering wraps at 2**64.
//
// The generator is Philox4x32-10: word n is part n%4 of the block whose counter is n/4 and whose key is the seed.
// That is what cuRAND's curand returns for a curandStatePhilox4_32_10_t after curand_init(seed, 0, n). It is not for secrets.
//
// [Uniform] and [Normal] are made from the same words. For numbers that are independent of each other, give each use its own seed.
func RandomBits(dst []uint32, seed, offset uint64) { tiled.RandomBits(dst, seed, offset) }

// Uniform sets dst[i] to uniform random number offset+i for the seed, in [0, 1). They are numbered as in [RandomBits].
//
// A float32 number n is the top 24 bits of word n, times 2**-24. A float64 is the top 53
// bits of the integer whose low and high halves are the words 2n and 2n+1, times 2**-53.
func Uniform[T num.Float](dst []T, seed, offset uint64) { tiled.Uniform(dst, seed, offset) }

// Normal sets dst[i] to standard normal random number offset+i for the seed. They are numbered as in [RandomBits].
//
// Numbers 2m and 2m+1 are a pair by the method of Box and Muller, from two words for float32 and from four for float64.
// They are always finite, and their distribution is exactly symmetric. Its tails reach ±6.76 for float32 and ±9.49
// for float64. Beyond those, a true normal variable lies with the probability 1.3e-11 and 2.3e-21.
func Normal[T num.Float](dst []T, seed, offset uint64) { tiled.Normal(dst, seed, offset) }
