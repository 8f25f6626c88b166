package store

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// openS3 opens a store on a mock server. The tests in server/deploy use a real one.
func openS3(t *testing.T, handler http.HandlerFunc) *Store {
	t.Helper()
	mock := httptest.NewServer(handler)
	t.Cleanup(mock.Close)
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID":           "test",
		"AWS_SECRET_ACCESS_KEY":       "test",
		"AWS_EC2_METADATA_DISABLED":   "true",
		"AWS_CONFIG_FILE":             os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_PROFILE":                 "",
	} {
		t.Setenv(name, value)
	}
	return open(t, "s3://grids?region=us-east-1&use_path_style=true&prefix=maps/&endpoint="+mock.URL)
}

func TestS3Failures(t *testing.T) {
	status := func(code int) *Store {
		return openS3(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) })
	}
	if _, err := status(http.StatusInsufficientStorage).Put(t.Context(), sample); !errors.Is(err, ErrFull) {
		t.Errorf("Put in a full bucket: %v", err)
	}
	if _, err := status(http.StatusNotFound).Put(t.Context(), sample); !errors.Is(err, ErrUnavailable) {
		t.Errorf("Put in a missing bucket: %v", err)
	}
	if _, err := get(t, status(http.StatusForbidden), sampleID); !errors.Is(err, ErrUnavailable) || strings.Contains(err.Error(), "127.0.0.1") {
		t.Errorf("Get with bad credentials: %v", err)
	}
	for code, fatal := range map[int]bool{http.StatusForbidden: true, http.StatusNotFound: true, http.StatusNotImplemented: false} {
		if err := status(code).Probe(t.Context()); (err != nil) != fatal {
			t.Errorf("Probe with status %d: %v", code, err)
		}
	}
}

func TestS3RetriesComeSoon(t *testing.T) {
	var client *s3.Client
	openS3(t, nil).objects.(remote).blobs.As(&client)
	retryer := client.Options().Retryer
	for attempt := 1; attempt < retryer.MaxAttempts(); attempt++ {
		if delay, err := retryer.RetryDelay(attempt, io.EOF); delay > 100*time.Millisecond || err != nil {
			t.Errorf("after attempt %d it waits %v; error %v", attempt, delay, err)
		}
	}
}

func TestS3ListingStartsAfterTheToken(t *testing.T) {
	s := openS3(t, func(w http.ResponseWriter, r *http.Request) {
		if got := r.URL.Query().Get("start-after"); got != "maps/"+sampleID+keySuffix {
			t.Errorf("start-after = %q", got)
		}
		_, _ = io.WriteString(w, "<ListBucketResult/>")
	})
	if _, _, err := s.List(t.Context(), 5, sampleID); err != nil {
		t.Error(err)
	}
}

// hung is a backend that never answers.
type hung struct{ backend }

func (hung) read(ctx context.Context, _ string, _ int64) (io.ReadCloser, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestStoreThatHangsIsUnavailable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, "mem://")
		s.objects = hung{s.objects}
		if _, err := get(t, s, sampleID); !errors.Is(err, ErrUnavailable) {
			t.Errorf("Get: %v", err)
		}
	})
}
