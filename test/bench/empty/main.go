// Command empty is the yardstick for the hooks: the least that a Go program can cost.
package main

func main() {}
