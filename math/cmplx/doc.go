// Package cmplx takes the place of the standard package math/cmplx: change the import path, and
// nothing else. Its results are the same bits on every machine, those of packages vecmath and
// generic where they have the function, except that a NaN may be any NaN.
//
// Unless a function says otherwise, each part of its result is within 4 of that part's own units
// in the last place (ULP), for all inputs. Special cases follow Annex G of the C standard:
// on a branch cut, the sign of a zero part chooses the side.
//
// Go's own * and / on complex numbers differ between machines. generic.CMul and generic.CDiv do not.
package cmplx
