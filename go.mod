module github.com/devmath-go/devmath

go 1.26.0

require (
	github.com/klauspost/cpuid/v2 v2.4.0
	github.com/mmcloughlin/avo v0.6.0
	golang.org/x/arch v0.6.0
	golang.org/x/exp v0.0.0-20261211212107-2c960c75c82f
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.51.0
	golang.org/x/tools v0.54.0
)

require golang.org/x/mod v0.44.0 // indirect
