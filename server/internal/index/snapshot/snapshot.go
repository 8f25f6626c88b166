// Package snapshot saves an index as the bytes of its arrays, and loads it again.
//
// A part of an index lists its contents once, in a function that does whichever of the two its
// Stream is for. A checksum of all that came before follows each item, so a load never acts on
// a damaged length or hands on a damaged value.
package snapshot

import (
	"bufio"
	"cmp"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"unsafe"

	"example.com/gridpath/server/internal/work"
)

// ErrDamaged means that what is being loaded is not what was saved.
var ErrDamaged = errors.New("the saved index is damaged")

// A Stream is one save or load. After its first error it does nothing, and loads zeros.
type Stream struct {
	in    *bufio.Reader
	out   *bufio.Writer
	meter work.Meter
	pace  work.Pacer
	slab  work.Slab[cacheLine]
	sum   uint32
	err   error
}

type cacheLine [8]uint64

const bufferBytes = 1 << 16

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Saving returns a stream that writes. It ends with Close.
func Saving(meter work.Meter, w io.Writer) *Stream {
	return &Stream{out: bufio.NewWriterSize(w, bufferBytes), meter: meter, pace: work.Pace(meter)}
}

// Loading returns a stream that reads. What it reserves stays reserved.
func Loading(meter work.Meter, r io.Reader) *Stream {
	return &Stream{in: bufio.NewReaderSize(r, bufferBytes), meter: meter, pace: work.Pace(meter)}
}

// Loads reports whether the stream reads.
func (s *Stream) Loads() bool { return s.in != nil }

// Meter returns the meter for any work that goes with a load.
func (s *Stream) Meter() work.Meter { return s.meter }

// Err returns the first error.
func (s *Stream) Err() error { return s.err }

// Fail notes an error, if it is the first. It ignores nil.
func (s *Stream) Fail(err error) { s.err = cmp.Or(s.err, err) }

// Close returns the first error.
func (s *Stream) Close() error {
	if s.err == nil && !s.Loads() {
		s.err = s.out.Flush()
	}
	return s.err
}

// Value transfers something that holds no pointers and no padding.
func Value[T any](s *Stream, value *T) { s.transfer(bytesOf(unsafe.Slice(value, 1))) }

// Holds transfers a condition: it returns what it was given in a save, and that in a load.
func Holds(s *Stream, condition bool) bool {
	Value(s, &condition)
	return condition && s.err == nil
}

// Slice transfers elements that hold no pointers and no padding.
func Slice[T any](s *Stream, slice *[]T) {
	if length := transferLength(s, *slice); s.Loads() && length > 0 {
		const lineBytes = int(unsafe.Sizeof(cacheLine{}))
		lines := s.slab.Make((length*int(unsafe.Sizeof(*new(T))) + lineBytes - 1) / lineBytes)
		*slice = unsafe.Slice((*T)(unsafe.Pointer(&lines[0])), length)
	}
	s.transfer(bytesOf(*slice))
}

// Each transfers a slice of anything, an element at a time.
func Each[T any](s *Stream, slice *[]T, transfer func(*Stream, *T)) {
	if length := transferLength(s, *slice); s.Loads() {
		*slice = make([]T, length)
	}
	for i := 0; i < len(*slice) && s.err == nil; i++ {
		transfer(s, &(*slice)[i])
	}
}

// Pointee returns what a pointer points to, which a load first makes.
func Pointee[T any](s *Stream, pointer **T) *T {
	if s.Loads() {
		*pointer = new(T)
	}
	return *pointer
}

func transferLength[T any](s *Stream, slice []T) int {
	length := len(slice)
	if Value(s, &length); s.Loads() && s.err == nil {
		s.err = s.meter.Reserve(int64(length) * int64(unsafe.Sizeof(*new(T))))
	}
	if s.err != nil {
		return 0
	}
	return length
}

func bytesOf[T any](slice []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(slice))), len(slice)*int(unsafe.Sizeof(*new(T))))
}

func (s *Stream) transfer(item []byte) {
	const bytesBetweenChecks = 1 << 20
	for part := range slices.Chunk(item, bytesBetweenChecks) {
		s.move(part)
		s.sum = crc32.Update(s.sum, castagnoli, part)
		s.Fail(s.pace.Spend(len(part)))
	}
	want := s.sum
	if s.move(bytesOf(unsafe.Slice(&s.sum, 1))); s.sum != want {
		s.Fail(ErrDamaged)
	}
	if s.err != nil && s.Loads() {
		clear(item)
	}
}

func (s *Stream) move(bytes []byte) {
	switch {
	case s.err != nil:
	case s.Loads():
		_, s.err = io.ReadFull(s.in, bytes)
		if errors.Is(s.err, io.EOF) || errors.Is(s.err, io.ErrUnexpectedEOF) {
			s.err = ErrDamaged
		}
	default:
		_, s.err = s.out.Write(bytes)
	}
}
