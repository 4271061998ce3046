//go:build !unix

package main

import "log"

func main() { log.Fatal("relaycheck needs a Unix system") }
