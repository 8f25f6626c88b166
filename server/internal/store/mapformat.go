package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// A map's records and checkpoints are each a header, a body and a digest. They are laid
// out in docs/storage.md, and every later release must read them.
const mapMagic = "GRIDPMAP"

// The kinds of object.
const (
	putKind uint16 = iota + 1
	editKind
	deleteKind
	checkpointKind
)

// A digest is the start of the SHA-256 of an object's header and body.
type digest [16]byte

// A WriteID tells one write from every other, so that a repeat is recognised.
type WriteID [16]byte

// A mapHeader has a checksum of its own for the same reasons as a grid's.
type mapHeader struct {
	Magic   [len(mapMagic)]byte
	Version uint32
	// Traits are the map's as of this revision, and always 0 in version 1.
	Traits   traits
	Kind     uint16
	Revision uint64
	// The map's size as of this revision, or 0 × 0 if it is deleted.
	Width, Height uint32
	// Previous is the digest of the record before this one, or of the last that a
	// checkpoint covers. It is zero if there is none, or it was lost to damage.
	Previous digest
	ID       WriteID
	Length   uint64
	Checksum uint32
}

var mapHeaderSize = binary.Size(mapHeader{})

// A record is one write. Its body is a [base] for a put, and the edits for an edit.
type record struct {
	mapHeader
	body   []byte
	digest digest
	inSlot bool
}

// encode completes the record, and returns its stored form.
func (r *record) encode() []byte {
	r.Magic, r.Version, r.Length = [len(mapMagic)]byte([]byte(mapMagic)), r.Traits.version(), uint64(len(r.body))
	raw := append(slices.Grow(sealed(&r.mapHeader), len(r.body)+len(r.digest)), r.body...)
	sum := sha256.Sum256(raw)
	r.digest = digest(sum[:])
	return append(raw, r.digest[:]...)
}

func appendFixed(b []byte, value any) []byte {
	b, err := binary.Append(b, binary.BigEndian, value)
	if err != nil {
		panic(err) // Only a type without a fixed size fails.
	}
	return b
}

func decodeMapHeader(r io.Reader) (head mapHeader, err error) {
	switch err := readSealed(r, &head); {
	case err != nil:
		return head, err
	case string(head.Magic[:]) != mapMagic:
		return head, errBadHeader
	case head.Version != plainVersion && head.Version != traitsVersion:
		return head, fmt.Errorf("%w: map format version %d", ErrNewerFormat, head.Version)
	case !head.Traits.valid():
		return head, errBadHeader
	case head.Length > 1<<40:
		return head, damage(fmt.Errorf("impossible length %d", head.Length))
	}
	return head, nil
}

// decodeRecord leaves the body reserved with the meter.
func decodeRecord(meter work.Meter, from io.Reader) (*record, error) {
	sum := sha256.New()
	summed := io.TeeReader(from, sum)
	head, err := decodeMapHeader(summed)
	if err != nil {
		return nil, err
	}
	if err := meter.Reserve(recordBytes + int64(head.Length)); err != nil {
		return nil, err
	}
	r := &record{mapHeader: head, body: make([]byte, head.Length)}
	if _, err := io.ReadFull(summed, r.body); err != nil {
		return nil, damage(err)
	}
	if _, err := io.ReadFull(from, r.digest[:]); err != nil {
		return nil, damage(err)
	}
	if r.digest != digest(sum.Sum(nil)) {
		return nil, damage(errors.New("the content does not match its digest"))
	}
	return r, nil
}

// A base names the object that holds all of a map's cells as of some revision.
type base struct {
	// Folded says that it was made for the checkpoint whose generation is Stamp.
	// Otherwise it was made for a put, when the map's revision was Stamp.
	Folded bool
	Stamp  uint64
	Nonce  uint64
	GridID [sha256.Size]byte
}

func (b base) id() string { return hex.EncodeToString(b.GridID[:]) }

func (b base) file() string {
	maker := putMaker
	if b.Folded {
		maker = foldMaker
	}
	return fmt.Sprintf("%020d.%s.%016x%s", b.Stamp, maker, b.Nonce, keySuffix)
}

const putMaker, foldMaker = "put", "fold"

// checkpointStart is the part of a checkpoint's body that comes before its two lists.
type checkpointStart struct {
	Origin     uint64
	Base       base
	IDs, Edits uint32
}

func (c *checkpoint) encode() []byte {
	body := appendFixed(make([]byte, 0, c.bytes()), checkpointStart{c.origin, c.base, uint32(len(c.ids)), uint32(len(c.edits))})
	for _, id := range c.ids {
		body = append(body, id[:]...)
	}
	for _, edits := range c.edits {
		body = append(binary.BigEndian.AppendUint32(body, uint32(len(edits))), edits...)
	}
	head := mapHeader{Kind: checkpointKind, Revision: c.revision, Width: c.width, Height: c.height, Traits: c.traits, Previous: c.last}
	return (&record{mapHeader: head, body: body}).encode()
}

func decodeCheckpoint(r *record, generation uint64) (*checkpoint, error) {
	malformed := damage(errors.New("malformed checkpoint"))
	var start checkpointStart
	size, err := binary.Decode(r.body, binary.BigEndian, &start)
	rest, idBytes := r.body[size:], int(start.IDs)*len(WriteID{})
	if err != nil || r.Kind != checkpointKind || len(rest) < idBytes {
		return nil, malformed
	}
	c := &checkpoint{generation: generation, state: state{
		revision: r.Revision, width: r.Width, height: r.Height, traits: r.Traits, last: r.Previous, origin: start.Origin, base: start.Base,
	}}
	c.ids = make([]WriteID, 0, start.IDs)
	for id := range slices.Chunk(rest[:idBytes], len(WriteID{})) {
		c.ids = append(c.ids, WriteID(id))
	}
	rest = rest[idBytes:]
	for range start.Edits {
		if len(rest) < 4 || uint64(len(rest)-4) < uint64(binary.BigEndian.Uint32(rest)) {
			return nil, malformed
		}
		end := 4 + int(binary.BigEndian.Uint32(rest))
		// A copy, so that the last edits to be folded do not keep the whole body in memory.
		edits := bytes.Clone(rest[4:end])
		weight, err := weigh(edits)
		if err != nil {
			return nil, err
		}
		c.edits, c.weight, rest = append(c.edits, edits), c.weight+weight, rest[end:]
		c.editBytes += int64(len(edits))
	}
	return c, nil
}
