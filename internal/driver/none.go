//go:build !(cgo && linux && (amd64 || arm64))

package driver

import "errors"

// Devices reports that this build cannot reach a GPU.
func Devices() ([]Info, error) {
	return nil, errors.New("this program was built without cgo, or not for Linux on amd64 or arm64")
}
