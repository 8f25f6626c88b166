//go:build !linux

package work

func preferHugePages([]byte) {}
