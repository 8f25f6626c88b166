package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
)

func TestS3RefusalsNameTheirCause(t *testing.T) {
	for _, c := range []struct {
		status     int
		code       string
		want       error
		stopsStart bool
	}{
		{301, "PermanentRedirect", errRegion, true},
		{400, "AuthorizationHeaderMalformed", errRegion, true},
		{400, "ExpiredToken", errCredentials, true},
		{403, "InvalidAccessKeyId", errCredentials, true},
		{403, "AccessDenied", ErrDenied, true},
		{404, "NoSuchBucket", errGone, true},
		{400, "SomethingNew", ErrUnavailable, true},
		{429, "SlowDown", ErrUnavailable, false},
		{501, "NotImplemented", ErrUnavailable, false},
	} {
		s := openS3(t, func(w http.ResponseWriter, _ *http.Request) { refuse(w, c.status, c.code) })
		for operation, err := range tryEverything(t, s) {
			if err != c.want { //nolint:errorlint // Anything around it could name the host.
				t.Errorf("%s with %s: got %v, want %v", operation, c.code, err, c.want)
			}
		}
		var up atomic.Bool
		err := s.Monitor(t.Context(), up.Store)
		if up.Load() || (err != nil) != c.stopsStart || err != nil && !strings.Contains(err.Error(), c.code) {
			t.Errorf("at start with %s: up is %v, with error %v", c.code, up.Load(), err)
		}
	}
}

func TestS3ThatRefusesOnlyWritesSaysWhy(t *testing.T) {
	for _, c := range []struct {
		status int
		code   string
		want   error
	}{
		{403, "QuotaExceeded", ErrFull},
		{400, "XMinioAdminBucketQuotaExceeded", ErrFull},
		{507, "XMinioStorageFull", ErrFull},
		{403, "AccessDenied", ErrDenied},
		{405, "MethodNotAllowed", ErrReadOnly},
	} {
		mock := newMockBucket()
		mock.objects["maps/"+sampleID+keySuffix] = sampleBytes(t)
		s := openS3(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet || r.Method == http.MethodHead {
				mock.serve(w, r)
				return
			}
			refuse(w, c.status, c.code)
		})
		_, putErr := s.Put(t.Context(), sample)
		for _, err := range []error{putErr, s.Delete(t.Context(), sampleID)} {
			if !errors.Is(err, c.want) {
				t.Errorf("%s: got %v, want %v", c.code, err, c.want)
			}
		}
		wantGrid(t, s, sampleID, sample)
	}
}

func TestS3URLsThatLackSomething(t *testing.T) {
	startS3(t, http.NotFoundHandler())
	for url, hint := range map[string]string{
		"s3://grids":                            "region",
		"s3://grids?region=":                    `"region" is empty`,
		"s3://grids?region=us-east-1&endpoint=": `"endpoint" is empty`,
		"s3://grids?region=us-east-1&prefix=":   `"prefix" is empty`,
	} {
		if _, err := Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), hint) {
			t.Errorf("%s gave %v, want a mention of %s", url, err, hint)
		}
	}
}

func TestBucketThatVanishesIsDownUntilItReturns(t *testing.T) {
	mock := newMockBucket()
	var objects map[string][]byte
	wantOutage(t, openS3(t, mock.serve), func() { objects = mock.swap(nil) }, func() { mock.swap(objects) })
}

func TestS3UploadInPartsIsCompletedOrAborted(t *testing.T) {
	mock, large := newMockBucket(), noise(4096, 3000)
	ctx, timeOut := context.WithCancel(t.Context())
	s := openS3(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("partNumber") == "2" && ctx.Err() == nil {
			timeOut()
			return
		}
		mock.serve(w, r)
	})
	if _, err := s.Put(ctx, large); !errors.Is(err, context.Canceled) {
		t.Fatalf("Put: %v", err)
	}
	wantAbsent(t, s, ID(large))
	if len(mock.parts) > 0 {
		t.Fatalf("S3 still holds %d bytes of the upload", len(mock.parts))
	}
	wantGrid(t, s, put(t, s, large), large)
}

func TestS3DeleteThatSucceedsButAnswers500(t *testing.T) {
	// After the first, an attempt is told of no such key, or fails like the first.
	for _, failures := range []int32{1, 100} {
		mock := newMockBucket()
		var attempts atomic.Int32
		s := openS3(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodDelete && attempts.Add(1) <= failures {
				mock.serve(httptest.NewRecorder(), r)
				refuse(w, http.StatusInternalServerError, "InternalError")
				return
			}
			mock.serve(w, r)
		})
		if err := s.Delete(t.Context(), put(t, s, sample)); err != nil {
			t.Errorf("with %d failures: %v", failures, err)
		}
		wantAbsent(t, s, sampleID)
	}
}

func TestS3ListingSkipsForeignKeys(t *testing.T) {
	mock := newMockBucket()
	s := openS3(t, mock.serve)
	var want []string
	for width := 1; width <= 40; width++ {
		want = append(want, put(t, s, noise(width, 1)))
	}
	slices.Sort(want)
	families := []string{"2026-05-%d.log", "backup/%d", "IMG_%d.png", "photos/%d"}
	for i := range 60_000 {
		mock.objects["maps/"+fmt.Sprintf(families[i%len(families)], i)] = nil
	}
	mock.listings = 0
	got, err := s.ids(t.Context(), "", 100)
	if err != nil || !slices.Equal(got, want) || mock.listings > len(families) {
		t.Errorf("got %d of %d grids in %d requests; error %v", len(got), len(want), mock.listings, err)
	}
	mock.listings = 0
	got, err = s.ids(t.Context(), want[38], 1)
	if err != nil || !slices.Equal(got, want[39:]) || mock.listings != 1 {
		t.Errorf("the last page is %v after %d requests; error %v", got, mock.listings, err)
	}
}

func s3Options(s *Store) s3.Options {
	var client *s3.Client
	s.objects.(bucket).blobs.As(&client)
	return client.Options()
}

func TestS3RetriesComeSoon(t *testing.T) {
	retryer := s3Options(openS3(t, nil)).Retryer
	for attempt := 1; attempt < retryer.MaxAttempts(); attempt++ {
		if delay, err := retryer.RetryDelay(attempt, io.EOF); delay > 100*time.Millisecond || err != nil {
			t.Errorf("after attempt %d it waits %v; error %v", attempt, delay, err)
		}
	}
}

func TestS3ClientWritesToTheStoresLog(t *testing.T) {
	s := openS3(t, newMockBucket().serve)
	var log strings.Builder
	s.Logger = slog.New(slog.NewJSONHandler(&log, nil))
	wantGrid(t, s, put(t, s, sample), sample)
	s3Options(s).Logger.Logf(logging.Warn, "part %d", 7)
	if got := log.String(); strings.Count(got, "\n") != 1 || !strings.Contains(got, `"says":"part 7"`) {
		t.Errorf("the log should have the warning, and nothing of the ordinary calls:\n%s", got)
	}
}
