// Package portable holds the kernels in plain Go: for each, a function of one element and a loop over slices.
// They are in the generated files. The others have their helpers, which the kernels of devmathgen share.
package portable
