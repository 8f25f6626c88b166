//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// mockS3 returns the environment of a server whose store is handle, and which
// has no reason to call any other address.
func mockS3(t *testing.T, handle http.HandlerFunc) (environment []string, store string) {
	mock := httptest.NewServer(handle)
	t.Cleanup(mock.Close)
	environment = []string{
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=/dev/null", "AWS_SHARED_CREDENTIALS_FILE=/dev/null",
	}
	return environment, "s3://grids?region=us-east-1&use_path_style=true&endpoint=" + mock.URL
}

func wantJSONLog(t *testing.T, log []byte, mention string) {
	t.Helper()
	for line := range strings.Lines(string(log)) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
	if !strings.Contains(string(log), mention) {
		t.Errorf("the log lacks %q:\n%s", mention, log)
	}
}

func TestRefusalByS3StopsTheStart(t *testing.T) {
	for _, code := range []string{"ExpiredToken", "AuthorizationHeaderMalformed"} {
		environment, store := mockS3(t, func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "<Error><Code>"+code+"</Code></Error>", http.StatusBadRequest)
		})
		command := gridpathd(t, environment, "--listen", "127.0.0.1:0", "--store", store, "--log-format", "json")
		log, _ := command.CombinedOutput()
		if status := command.ProcessState.ExitCode(); status != 1 {
			t.Errorf("%s: exit status %d", code, status)
		}
		wantJSONLog(t, log, code)
	}
}

func TestLibrariesKeepToTheLogFormat(t *testing.T) {
	environment, store := mockS3(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		switch query := r.URL.Query(); {
		case query.Has("list-type"):
			fmt.Fprint(w, "<ListBucketResult/>")
		case query.Has("uploads"):
			fmt.Fprint(w, "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>")
		case r.Method == http.MethodPost: // To complete the upload.
			w.WriteHeader(http.StatusForbidden)
		}
	})
	d := start(t, environment, "--store", store)
	c := d.connect(t)
	large := &pb.Grid{Width: 3000, Height: 2000, Cells: make([]byte, 3000*2000)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(large.Cells)
	if _, err := c.PutGrid(t.Context(), large); status.Code(err) != codes.FailedPrecondition {
		t.Errorf("PutGrid: %v", err)
	}
	if _, err := c.GetGrid(t.Context(), strings.Repeat("0", 64)); status.Code(err) != codes.DataLoss {
		t.Errorf("GetGrid of an empty object with no checksum: %v", err)
	}
	must(t, d.Process.Signal(syscall.SIGTERM))
	log, err := io.ReadAll(d.log)
	must(t, err)
	wantJSONLog(t, log, "failed to complete multipart upload")
}
