package store

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/feature/s3/transfermanager"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	_ "gocloud.dev/blob/memblob" // mem://
	"gocloud.dev/gcerrors"
)

// keysPerPage is the most that S3 lists in one answer.
const keysPerPage = 1000

const contentType = "application/octet-stream"

// A bucket is a backend in S3 or in memory.
type bucket struct {
	blobs *blob.Bucket
	name  string
	// prefix is what the URL puts before every key.
	prefix string
}

// check lists a key, which needs no permission beyond those of the other calls.
func (b bucket) check(ctx context.Context) error {
	_, _, err := b.blobs.ListPage(ctx, blob.FirstPageToken, 1, nil)
	return err
}

func (b bucket) write(ctx context.Context, key string, fill func(io.Writer) error) error {
	// Some servers make a missing bucket anew when they are sent an object.
	if err := b.check(ctx); err != nil {
		return err
	}
	return b.upload(ctx, key, fill)
}

// create leaves it to the caller to see first that the bucket is there.
func (b bucket) create(ctx context.Context, key string, content []byte) error {
	err := b.putIfAbsent(ctx, key, content)
	if httpStatus(err) == http.StatusPreconditionFailed || httpStatus(err) == 0 && gcerrors.Code(err) == gcerrors.FailedPrecondition ||
		s3Code(err) == "ConditionalRequestConflict" {
		return errTaken
	}
	return err
}

// putIfAbsent goes round S3's uploader, which takes a buffer of several megabytes for any object.
func (b bucket) putIfAbsent(ctx context.Context, key string, content []byte) error {
	var client *s3.Client
	if !b.blobs.As(&client) {
		return b.blobs.WriteAll(ctx, key, content, &blob.WriterOptions{ContentType: contentType, IfNotExist: true})
	}
	_, err := client.PutObject(ctx, &s3.PutObjectInput{
		Bucket: &b.name, Key: new(b.prefix + key), Body: bytes.NewReader(content), ContentType: new(contentType), IfNoneMatch: new("*"),
	})
	return err
}

func (b bucket) upload(ctx context.Context, key string, fill func(io.Writer) error) error {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	w, err := b.blobs.NewWriter(ctx, key, &blob.WriterOptions{ContentType: contentType, BeforeWrite: b.replaceUploader})
	if err != nil {
		return err
	}
	err = fill(w)
	if err != nil {
		abandon() // Or else Close would publish the part that was written.
	}
	return cmp.Or(err, w.Close())
}

func (b bucket) replaceUploader(as func(any) bool) error {
	var client *s3.Client
	var uploader *transfermanager.Client
	if b.blobs.As(&client) && as(&uploader) {
		*uploader = *newUploader(client)
	}
	return nil
}

func (b bucket) read(ctx context.Context, key string, length int64) (io.ReadCloser, error) {
	r, err := b.blobs.NewRangeReader(ctx, key, 0, length, nil)
	if err != nil {
		return nil, b.explain(ctx, err)
	}
	return r, nil
}

func (b bucket) find(ctx context.Context, key string) error {
	_, err := b.blobs.Attributes(ctx, key)
	return b.explain(ctx, err)
}

func (b bucket) remove(ctx context.Context, key string) error {
	return b.explain(ctx, b.blobs.Delete(ctx, key))
}

func (b bucket) discard(ctx context.Context, key string) error { return b.remove(ctx, key) }

// A bucket has no folders, and shows only objects that are durable.
func (bucket) makeFolder(context.Context, string) error { return nil }
func (bucket) settle(string) error                      { return nil }

// explain asks about the bucket when an error may be about it. The library has
// one code for a missing object and a missing bucket, and the refusal of a HEAD
// request has no body to say why.
func (b bucket) explain(ctx context.Context, err error) error {
	switch {
	case s3Code(err) == "NoSuchKey":
		return fs.ErrNotExist
	case gcerrors.Code(err) == gcerrors.NotFound:
		return cmp.Or(b.check(ctx), fs.ErrNotExist)
	case isRefusal(err):
		return cmp.Or(b.check(ctx), err)
	}
	return err
}

func (b bucket) list(ctx context.Context, after string) (keys []string, more bool, err error) {
	options := b.startingAfter(after)
	// A bucket in memory cannot start after a key, so it may take several pages.
	token := blob.FirstPageToken
	for len(keys) == 0 && len(token) > 0 {
		var objects []*blob.ListObject
		objects, token, err = b.blobs.ListPage(ctx, token, keysPerPage, options)
		if err != nil {
			return nil, false, err
		}
		for _, object := range objects {
			if object.Key > after {
				keys = append(keys, object.Key)
			}
		}
	}
	return keys, len(token) > 0, nil
}

func (b bucket) startingAfter(key string) *blob.ListOptions {
	return &blob.ListOptions{BeforeList: func(as func(any) bool) error {
		var request *s3.ListObjectsV2Input
		if as(&request) && key != "" {
			request.StartAfter = new(b.prefix + key)
		}
		return nil
	}}
}

func (b bucket) children(ctx context.Context, folder, after string, visit func(name string) bool) error {
	if after != "" {
		after = folder + after
	}
	options := b.startingAfter(after)
	options.Prefix, options.Delimiter = folder, "/"
	for objects := b.blobs.List(options); ; {
		object, err := objects.Next(ctx)
		if err == io.EOF { //nolint:errorlint // A wrapped one is a broken connection.
			return nil
		}
		if err != nil || !visit(strings.TrimSuffix(strings.TrimPrefix(object.Key, folder), "/")) {
			return err
		}
	}
}

func (b bucket) Close() error { return b.blobs.Close() }
