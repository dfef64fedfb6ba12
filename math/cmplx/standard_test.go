package cmplx_test

import (
	"testing"

	"github.com/devmath-go/devmath/math/internal/standard"
)

func TestAPI(t *testing.T) { standard.CompareAPI(t, "math/cmplx") }

func TestGoTests(t *testing.T) { standard.GoTests{Path: "math/cmplx"}.Run(t) }
