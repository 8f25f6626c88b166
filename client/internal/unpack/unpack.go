// Package unpack decompresses the many small blocks of a map file.
package unpack

import (
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow is the window of zstd's highest level.
const maxZstdWindow = 128 << 20

// An Unpacker keeps its decoders, which cost more to make than a small block does to
// read. Opening a block ends the one before. The zero value is ready for use.
type Unpacker struct {
	// Reserve, if set, is asked for the memory of a Zstandard window, which a few bytes can call for.
	Reserve func(bytes int64) error

	zlib io.Reader
	gzip gzip.Reader
	zstd *zstd.Decoder
}

// Zlib opens a block that TIFF calls deflate.
func (u *Unpacker) Zlib(r io.Reader) (_ io.Reader, err error) {
	if u.zlib == nil {
		u.zlib, err = zlib.NewReader(r)
		return u.zlib, err
	}
	return u.zlib, u.zlib.(zlib.Resetter).Reset(r, nil)
}

// Gzip opens a gzip block.
func (u *Unpacker) Gzip(r io.Reader) (io.Reader, error) {
	return &u.gzip, u.gzip.Reset(r)
}

// Zstd opens a Zstandard block.
func (u *Unpacker) Zstd(r io.Reader) (_ io.Reader, err error) {
	if u.zstd == nil {
		if u.Reserve != nil {
			if err := u.Reserve(maxZstdWindow); err != nil {
				return nil, err
			}
		}
		// With no concurrency it starts no goroutines, and so needs no closing.
		u.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow), zstd.WithDecodeBuffersBelow(0))
		if err != nil {
			return nil, err
		}
	}
	return u.zstd, u.zstd.Reset(r)
}

// ErrTooLong says that a block holds more than its size allows.
var ErrTooLong = errors.New("it holds more than its size allows")

// Finish reads a block's padding and its end, where a decoder tests the checksum.
func Finish(block io.Reader, mostPadding int64) error {
	switch _, err := io.CopyN(io.Discard, block, mostPadding+1); {
	case err == nil:
		return ErrTooLong
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}
