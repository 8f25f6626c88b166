package store

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	_ "gocloud.dev/blob/memblob" // mem://
	_ "gocloud.dev/blob/s3blob"  // s3://
	"gocloud.dev/gcerrors"
)

// A bucket is a backend that needs no help to write whole and durable objects.
type bucket struct{ blobs *blob.Bucket }

// writerOptions keep an S3 upload to a few of the smallest parts at a time.
var writerOptions = blob.WriterOptions{ContentType: "application/octet-stream", BufferSize: 5 << 20, MaxConcurrency: 1}

func (b bucket) write(ctx context.Context, key string, fill func(io.Writer) error) error {
	return b.writeWith(ctx, key, writerOptions, fill)
}

func (b bucket) writeWith(ctx context.Context, key string, options blob.WriterOptions, fill func(io.Writer) error) error {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	w, err := b.blobs.NewWriter(ctx, key, &options)
	if err != nil {
		return err
	}
	if err = fill(w); err != nil {
		abandon() // Or else Close would publish the part that was written.
	}
	return cmp.Or(err, w.Close())
}

func (b bucket) read(ctx context.Context, key string, length int64) (io.ReadCloser, error) {
	r, err := b.blobs.NewRangeReader(ctx, key, 0, length, nil)
	if err != nil {
		return nil, markMissing(err)
	}
	return r, nil
}

func (b bucket) exists(ctx context.Context, key string) (bool, error) {
	return b.blobs.Exists(ctx, key)
}

func (b bucket) remove(ctx context.Context, key string) error {
	return markMissing(b.blobs.Delete(ctx, key))
}

func markMissing(err error) error {
	if gcerrors.Code(err) == gcerrors.NotFound {
		return fs.ErrNotExist
	}
	return err
}

func (b bucket) Close() error { return b.blobs.Close() }

// A remote is a bucket with the prefix that its URL puts before every key.
type remote struct {
	bucket
	prefix string
}

func (r remote) keys(ctx context.Context, after string) iter.Seq2[string, error] {
	skipAhead := func(as func(any) bool) error {
		var request *s3.ListObjectsV2Input
		if as(&request) && after != "" {
			request.StartAfter = new(r.prefix + after)
		}
		return nil
	}
	return func(yield func(string, error) bool) {
		objects := r.blobs.List(&blob.ListOptions{BeforeList: skipAhead})
		for {
			switch object, err := objects.Next(ctx); {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield("", err)
				return
			case object.Key > after && !yield(object.Key, nil):
				return
			}
		}
	}
}
