package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/feature/s3/transfermanager"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	_ "gocloud.dev/blob/s3blob" // s3://
)

// tuneS3 sets what the URL has no option for, so the client is replaced where it stands.
func (s *Store) tuneS3(client *s3.Client) {
	options := client.Options()
	// By default it sleeps for seconds between attempts, which would use up a
	// caller's deadline before it heard that the store is down.
	options.Retryer = retry.AddWithMaxBackoffDelay(options.Retryer, 100*time.Millisecond)
	options.Logger = logging.LoggerFunc(func(class logging.Classification, format string, values ...any) {
		level := slog.LevelDebug
		if class == logging.Warn {
			level = slog.LevelWarn
		}
		s.Logger.Log(context.Background(), level, "S3 client", "says", fmt.Sprintf(format, values...))
	})
	options.DisableLogOutputChecksumValidationSkipped = true // Every read is checked against its id.
	*client = *s3.New(options)
}

// newUploader sends one of the smallest parts at a time.
func newUploader(client *s3.Client) *transfermanager.Client {
	const partBytes = 5 << 20
	return transfermanager.New(client, func(o *transfermanager.Options) {
		o.PartSizeBytes, o.MultipartUploadThreshold, o.Concurrency = partBytes, partBytes, 1
		o.RequestChecksumCalculation = client.Options().RequestChecksumCalculation
		// Without this, an upload whose context has ended is never aborted, and S3
		// keeps its parts and bills for them.
		o.FailTimeout = readPatience
	})
}

// s3Refusals go by error code, since 400 and 403 each stand for many causes.
var s3Refusals = map[string]error{
	"NoSuchBucket":                       errGone,
	"AuthorizationHeaderMalformed":       errRegion,
	"IllegalLocationConstraintException": errRegion,
	"PermanentRedirect":                  errRegion,
	"ExpiredToken":                       errCredentials,
	"InvalidAccessKeyId":                 errCredentials,
	"InvalidToken":                       errCredentials,
	"SignatureDoesNotMatch":              errCredentials,
	"TokenRefreshRequired":               errCredentials,
	"EntityTooLarge":                     ErrFull,
}

func kindOfS3Refusal(err error) error {
	if kind, known := s3Refusals[s3Code(err)]; known {
		return kind
	}
	// Amazon has no quotas, so each other server has a code of its own.
	if isRefusal(err) && strings.HasSuffix(s3Code(err), "QuotaExceeded") {
		return ErrFull
	}
	switch httpStatus(err) {
	case http.StatusMovedPermanently:
		return errRegion
	case http.StatusUnauthorized:
		return errCredentials
	case http.StatusForbidden:
		return ErrDenied
	case http.StatusMethodNotAllowed:
		return ErrReadOnly
	case http.StatusInsufficientStorage:
		return ErrFull
	}
	return ErrUnavailable
}

// isRefusal reports whether an S3 server found fault with a request itself, so
// that sending it again later would not help.
func isRefusal(err error) bool {
	status := httpStatus(err)
	busy := status == http.StatusRequestTimeout || status == http.StatusTooManyRequests
	return status >= 300 && status < 500 && !busy
}

// s3Code returns the error code that an S3 server failed a request with, or "".
func s3Code(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	return ""
}

// httpStatus returns the status that an S3 server failed a request with, or 0.
func httpStatus(err error) int {
	var response interface{ HTTPStatusCode() int }
	if errors.As(err, &response) {
		return response.HTTPStatusCode()
	}
	return 0
}
