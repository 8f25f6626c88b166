package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
)

var errURL = errors.New("want file:///DIR, mem:// or s3://BUCKET")

// Open opens the store at a file://, mem:// or s3:// URL. An empty URL means a
// folder in the user's data directory, which is created by the first Put.
func Open(ctx context.Context, location string) (*Store, error) {
	objects, err := openBackend(ctx, location)
	if err != nil {
		return nil, err
	}
	return &Store{Logger: slog.New(slog.DiscardHandler), objects: objects}, nil
}

func openBackend(ctx context.Context, location string) (backend, error) {
	if location == "" {
		return newFolder(defaultFolder), nil
	}
	u, err := url.Parse(location)
	switch {
	case err != nil:
		return nil, errURL
	case u.User != nil:
		return nil, errors.New("credentials belong in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, not in the URL")
	case u.Scheme == "file":
		return openFolder(u)
	case u.Scheme != "mem" && u.Scheme != "s3":
		return nil, errURL
	case strings.Trim(u.Path, "/") != "":
		// The library would ignore the path, and mix these grids with others.
		return nil, errors.New("to use part of a bucket, write s3://BUCKET?prefix=FOLDER/")
	}
	blobs, err := blob.OpenBucket(ctx, location)
	if err != nil {
		return nil, err
	}
	retrySooner(blobs)
	return remote{bucket{blobs}, u.Query().Get("prefix")}, nil
}

// retrySooner cuts the seconds that the S3 client sleeps between attempts, which
// would use up a caller's deadline before it heard that the store is down. The
// URL has no option for this, so the client is replaced where it stands.
func retrySooner(blobs *blob.Bucket) {
	var client *s3.Client
	if blobs.As(&client) {
		options := client.Options()
		options.Retryer = retry.AddWithMaxBackoffDelay(options.Retryer, 100*time.Millisecond)
		*client = *s3.New(options)
	}
}

func openFolder(u *url.URL) (backend, error) {
	if u.Path == "" || u.RawQuery != "" || u.Fragment != "" || (u.Host != "" && u.Host != ".") {
		return nil, errors.New("want file:///ABSOLUTE/DIR or file://./RELATIVE/DIR, with ? written as %3F and # as %23")
	}
	path := u.Host + u.Path
	if runtime.GOOS == "windows" {
		path = strings.TrimPrefix(path, "/") // file:///C:/grids
	}
	dir, err := filepath.Abs(filepath.FromSlash(path))
	if err != nil {
		return nil, err
	}
	f := newFolder(func() (string, error) { return dir, nil })
	return f, f.create()
}

// Probe is for start-up. It fails if an S3 server refuses the bucket or the
// credentials. One that does not answer may do so later, and is only logged.
func (s *Store) Probe(ctx context.Context) error {
	if _, isRemote := s.objects.(remote); !isRemote {
		return nil
	}
	_, err := s.ids(ctx, "", 1)
	switch status := httpStatus(err); {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound:
		return fmt.Errorf("check the bucket and the credentials: %w", err)
	case err != nil:
		s.Logger.WarnContext(ctx, "store does not answer", "error", err)
	}
	return nil
}
