//go:build !js

package main

import "log"

func main() { log.Fatal("the engine runs only in a browser; rellab lab --export builds it") }
