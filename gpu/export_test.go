package gpu

import (
	"testing"

	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/num"
)

// UseFakeDevices makes Open and Devices see only the given fakes, for the rest of the test.
func UseFakeDevices(t *testing.T, fakes ...driver.Device) {
	real := listDevices
	t.Cleanup(func() { listDevices = real })
	listDevices = func() (infos []driver.Info, err error) {
		for i, f := range fakes {
			infos = append(infos, driver.Info{Name: "fake", Platform: "fake", Index: i, Open: func() (driver.Device, error) { return f, nil }})
		}
		return infos, nil
	}
}

// Probe runs the function that tests each operation.
func Probe[T num.Float](dev *Device, dst []T, op []int32, x, y, z []T) error {
	return dev.apply("Probe", "dst op x y z", 1, 0, viewOf(Host(dst)), viewOf(Host(op)), viewOf(Host(x)), viewOf(Host(y)), viewOf(Host(z)))
}
