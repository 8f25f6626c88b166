package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
)

var errURL = errors.New("want file:///DIR, mem:// or s3://BUCKET")

// Open opens the store at a file://, mem:// or s3:// URL. An empty URL means a
// folder in the user's data directory, which is created by the first Put.
func Open(ctx context.Context, location string) (*Store, error) {
	s := &Store{Logger: slog.New(slog.DiscardHandler), failures: make(chan struct{}, 1)}
	objects, err := s.openBackend(ctx, location)
	if err != nil {
		return nil, err
	}
	s.objects = objects
	s.open, s.markClosed = context.WithCancel(context.Background())
	return s, nil
}

func (s *Store) openBackend(ctx context.Context, location string) (backend, error) {
	if location == "" {
		return &folder{site: defaultSite()}, nil
	}
	u, err := url.Parse(location)
	switch {
	case err != nil:
		return nil, errURL
	case u.User != nil:
		return nil, errors.New("credentials belong in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, not in the URL")
	case u.Scheme == "file":
		return openFolder(u)
	case u.Scheme == "mem" || u.Scheme == "s3":
		s.inMemory = u.Scheme == "mem"
		return s.openBucket(ctx, u)
	}
	return nil, errURL
}

func (s *Store) openBucket(ctx context.Context, u *url.URL) (backend, error) {
	if strings.Trim(u.Path, "/") != "" {
		// The library would ignore the path, and mix these grids with others.
		return nil, errors.New("to use part of a bucket, write s3://BUCKET?prefix=FOLDER/")
	}
	options, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, err
	}
	for name, values := range options {
		// From an unset shell variable, an empty endpoint would mean Amazon's.
		if slices.Contains(values, "") {
			return nil, fmt.Errorf("%q is empty in the URL; give it a value, or leave it out", name)
		}
	}
	blobs, err := blob.OpenBucket(ctx, u.String())
	if err != nil {
		return nil, err
	}
	var client *s3.Client
	if blobs.As(&client) {
		if client.Options().Region == "" && !options.Has("endpoint") {
			return nil, errors.Join(errors.New("name the bucket's region, as in s3://BUCKET?region=eu-west-1"), blobs.Close())
		}
		s.tuneS3(client)
	}
	return bucket{blobs, u.Host, options.Get("prefix")}, nil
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
	f := &folder{site: newSite(dir)}
	return f, f.establish()
}
