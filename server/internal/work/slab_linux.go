package work

import (
	"syscall"
	"unsafe"
)

func preferHugePages(memory []byte) {
	const hugePage = 2 << 20
	if skip := int(-uintptr(unsafe.Pointer(&memory[0])) % hugePage); skip+hugePage <= len(memory) {
		// It is only advice, which a kernel without huge pages refuses.
		_ = syscall.Madvise(memory[skip:][:(len(memory)-skip)&^(hugePage-1)], syscall.MADV_HUGEPAGE)
	}
}
