package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"reflect"
	"testing"
	"testing/iotest"

	"example.com/gridpath/server/pathfind"
)

// The sample was written by the first release. Never regenerate it.
const sampleID = "5cc1221f11c0f53d55ed1845c169e8847cda2e5f431533c8cda487a27028528e"

var sample = pathfind.Grid{Width: 4, Height: 3, Cells: []byte{1, 1, 0, 1, 1, 9, 255, 1, 0, 1, 1, 1}}

func sampleBytes(t testing.TB) []byte {
	t.Helper()
	stored, err := os.ReadFile("testdata/v1/" + sampleID + keySuffix)
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

// countingMeter tracks what is reserved, and refuses more than its limit.
type countingMeter struct{ reserved, limit int64 }

var errOverLimit = errors.New("over the limit")

func (m *countingMeter) Reserve(bytes int64) error {
	if m.reserved+bytes > m.limit {
		return errOverLimit
	}
	m.reserved += bytes
	return nil
}
func (m *countingMeter) Release(bytes int64) { m.reserved -= bytes }
func (m *countingMeter) Check() error        { return nil }

func TestVersion1SampleOpens(t *testing.T) {
	dir := t.TempDir() // Opening a folder marks it.
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	wantGrid(t, open(t, "file://./v1"), sampleID, sample)
	if id := ID(sample); id != sampleID {
		t.Errorf("the sample's id changed to %s", id)
	}
}

func TestIDDependsOnSizeAndValuesAlone(t *testing.T) {
	board := ID(pathfind.Grid{Width: 300, Height: 500})
	if spelledOut := ID(pathfind.Grid{Width: 300, Height: 500, Cells: bytes.Repeat([]byte{1}, 300*500)}); spelledOut != board {
		t.Error("an open board has two ids")
	}
	if ID(pathfind.Grid{Width: 500, Height: 300}) == board {
		t.Error("two shapes have one id")
	}
}

func TestAnyCutOrFlippedBitIsDamageOrHarmless(t *testing.T) {
	stored := sampleBytes(t)
	check := func(object []byte, mayBeHarmless bool) {
		t.Helper()
		meter := &countingMeter{limit: int64(len(sample.Cells))}
		g, err := decode(meter, bytes.NewReader(object), sampleID)
		if mayBeHarmless && err == nil && reflect.DeepEqual(g, sample) {
			return // Such as gzip's time stamp.
		}
		if !errors.Is(err, ErrDamaged) || meter.reserved != 0 {
			t.Fatalf("%x gave %v, %v, with %d bytes reserved", object, g, err, meter.reserved)
		}
	}
	for i := range stored {
		check(stored[:i], false)
		for bit := range 8 {
			flipped := bytes.Clone(stored)
			flipped[i] ^= 1 << bit
			check(flipped, i >= headerSize)
		}
	}
	check(append(bytes.Clone(stored), 0), false)
	check(append(bytes.Clone(stored), stored[headerSize:]...), false)
}

func TestHeadersThatCannotBeRead(t *testing.T) {
	for _, fields := range [][3]uint32{{3, 4, 3}, {1, 0, 3}, {1, maxSide + 1, 1}, {1, maxSide, maxSide}} {
		head, _ := binary.Append([]byte(magic), binary.BigEndian, fields)
		head = binary.BigEndian.AppendUint32(head, crc32.ChecksumIEEE(head))
		if _, _, err := decodeSize(bytes.NewReader(head)); !errors.Is(err, ErrDamaged) {
			t.Errorf("version, width and height %v gave %v", fields, err)
		}
	}
}

func TestBrokenConnectionIsNotDamage(t *testing.T) {
	stored := sampleBytes(t)
	dog := watch(context.Background(), readPatience)
	defer dog.stop()
	for i := range stored {
		broken := io.MultiReader(bytes.NewReader(stored[:i]), iotest.ErrReader(io.ErrUnexpectedEOF))
		_, err := decode(&countingMeter{limit: 100}, watchedReader{broken, dog}, sampleID)
		if !errors.Is(err, ErrUnavailable) || errors.Is(err, ErrDamaged) {
			t.Fatalf("a break after %d bytes gave %v", i, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	stored := sampleBytes(f)
	f.Add(stored)
	f.Add(stored[:headerSize])
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, object []byte) {
		meter := &countingMeter{limit: 1 << 20}
		g, err := decode(meter, bytes.NewReader(object), sampleID)
		switch {
		case err == nil && !reflect.DeepEqual(g, sample):
			t.Fatalf("decoded a wrong grid: %v", g)
		case err != nil && !errors.Is(err, ErrDamaged) && !errors.Is(err, errOverLimit):
			t.Fatalf("unexpected error: %v", err)
		case err != nil && meter.reserved != 0:
			t.Fatalf("%d bytes are still reserved", meter.reserved)
		}
	})
}
