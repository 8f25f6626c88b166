package store

import (
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// startS3 serves on loopback, and leaves the SDK no reason to call anywhere else.
func startS3(t *testing.T, handler http.Handler) (endpoint string) {
	mock := httptest.NewServer(handler)
	t.Cleanup(mock.Close)
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID":           "test",
		"AWS_SECRET_ACCESS_KEY":       "test",
		"AWS_EC2_METADATA_DISABLED":   "true",
		"AWS_ENDPOINT_URL":            mock.URL,
		"AWS_CONFIG_FILE":             os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_PROFILE":                 "",
		"AWS_REGION":                  "",
		"AWS_DEFAULT_REGION":          "",
	} {
		t.Setenv(name, value)
	}
	return mock.URL
}

// openS3 opens a store on a mock server. The tests in server/deploy use a real one.
func openS3(t *testing.T, handler http.HandlerFunc) *Store {
	t.Helper()
	return open(t, "s3://grids?region=us-east-1&use_path_style=true&prefix=maps/&endpoint="+startS3(t, handler))
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

// A mockBucket has as much of S3 as a store uses.
type mockBucket struct {
	mu       sync.Mutex
	objects  map[string][]byte // Nil while the bucket does not exist.
	parts    []byte            // Of the one upload in progress.
	listings int
}

func newMockBucket() *mockBucket { return &mockBucket{objects: map[string][]byte{}} }

// swap replaces the bucket's objects, and returns those that it had.
func (b *mockBucket) swap(objects map[string][]byte) map[string][]byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	objects, b.objects = b.objects, objects
	return objects
}

func (b *mockBucket) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	b.mu.Lock()
	defer b.mu.Unlock()
	key, query := strings.TrimPrefix(r.URL.Path, "/grids/"), r.URL.Query()
	object, exists := b.objects[key]
	switch {
	case b.objects == nil && r.Method == http.MethodPut: // Some servers make the bucket.
		b.objects = map[string][]byte{key: body}
	case b.objects == nil:
		refuse(w, http.StatusNotFound, "NoSuchBucket")
	case query.Has("list-type"):
		b.list(w, r)
	case exists && r.Header.Get("If-None-Match") == "*":
		refuse(w, http.StatusPreconditionFailed, "PreconditionFailed")
	case query.Has("uploads"):
		fmt.Fprint(w, "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>")
	case query.Has("partNumber"):
		b.parts = append(b.parts, body...)
	case query.Has("uploadId") && r.Method == http.MethodDelete:
		b.parts = nil
	case query.Has("uploadId"):
		b.objects[key], b.parts = b.parts, nil
		fmt.Fprint(w, "<CompleteMultipartUploadResult/>")
	case r.Method == http.MethodPut:
		b.objects[key] = body
	case !exists:
		refuse(w, http.StatusNotFound, "NoSuchKey")
	case r.Method == http.MethodDelete:
		delete(b.objects, key)
	case r.Header.Get("Range") != "" && len(object) == 0:
		refuse(w, http.StatusRequestedRangeNotSatisfiable, "InvalidRange")
	default:
		_, _ = w.Write(object)
	}
}

func (b *mockBucket) list(w http.ResponseWriter, r *http.Request) {
	type content struct{ Key, LastModified string }
	type folder struct{ Prefix string }
	var page struct {
		XMLName               xml.Name `xml:"ListBucketResult"`
		Contents              []content
		CommonPrefixes        []folder
		NextContinuationToken string `xml:",omitempty"`
	}
	b.listings++
	query := r.URL.Query()
	size, _ := strconv.Atoi(query.Get("max-keys"))
	after, prefix := max(query.Get("start-after"), query.Get("continuation-token")), query.Get("prefix")
	for _, key := range slices.Sorted(maps.Keys(b.objects)) {
		rest, hasPrefix := strings.CutPrefix(key, prefix)
		name, _, inFolder := strings.Cut(rest, "/")
		inFolder = inFolder && query.Has("delimiter")
		switch {
		case key <= after || !hasPrefix:
		case len(page.Contents)+len(page.CommonPrefixes) == size:
			page.NextContinuationToken = after
		case inFolder:
			page.CommonPrefixes = append(page.CommonPrefixes, folder{prefix + name + "/"})
			after = prefix + name + "/~"
		default:
			page.Contents = append(page.Contents, content{key, "2020-01-01T00:00:00Z"})
			after = key
		}
	}
	_ = xml.NewEncoder(w).Encode(page)
}

// A failingBucket refuses one request, in a way that the SDK does not retry.
type failingBucket struct {
	*mockBucket
	// failIn counts down the requests to that one.
	failIn     atomic.Int64
	tookEffect bool
}

func (b *failingBucket) serve(w http.ResponseWriter, r *http.Request) {
	if b.failIn.Add(-1) != 0 {
		b.mockBucket.serve(w, r)
		return
	}
	if b.tookEffect {
		b.mockBucket.serve(httptest.NewRecorder(), r)
	}
	_, _ = io.Copy(io.Discard, r.Body)
	refuse(w, http.StatusBadRequest, "Broken")
}
