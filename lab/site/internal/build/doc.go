// Package build compiles the lab's engine to WebAssembly, with the Go that is installed.
package build
