package web

import (
	"bytes"
	"encoding/binary"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/gridpath/server/internal/rpc/request"
)

const (
	maxListItems = request.MaxMatrixEntries // the longest list in any valid request, but for those of doubles
	maxObjects   = 1_000_000
	maxDepth     = 16
	// What a message, and an item of a list or map, take once decoded, besides their text.
	objectBytes, itemBytes = 128, 32
)

// checkShape refuses a body of JSON that would take far more time and memory to
// decode than to send, and returns the memory that decoding adds. It counts all of
// a stream's messages together, since all are decoded before the service sees one.
func checkShape(mediaType string, body []byte) (decodedBytes int64, err error) {
	var s shape
	switch {
	case mediaType == "application/json":
		err = s.add(body)
	case strings.HasSuffix(mediaType, "json"):
		for len(body) >= envelopeBytes && err == nil {
			end := min(envelopeBytes+int64(binary.BigEndian.Uint32(body[1:])), int64(len(body)))
			err, body = s.add(body[envelopeBytes:end]), body[end:]
		}
	}
	return s.objects*objectBytes + s.items*itemBytes, err
}

// A shape counts the parts of some JSON.
type shape struct{ objects, items, empties int64 }

// add counts a message, in one pass that allocates nothing. Syntax is left to the decoder.
func (s *shape) add(message []byte) error {
	var commas, limits [maxDepth + 1]int // in each list or object that is open
	limits[0] = maxListItems
	depth, inString := 0, false
	// An object with no digit but 0, and no object inside, is an empty message in protobuf.
	blank := false
	for i := 0; i < len(message); i++ {
		switch c := message[i]; {
		case '1' <= c && c <= '9':
			blank = false
		case c == '"':
			if inString && message[i-1] == '"' {
				s.empties++
			}
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == '{' || c == '[':
			depth++
			if depth > maxDepth {
				return status.Errorf(codes.InvalidArgument, "the JSON is nested over %d deep", maxDepth)
			}
			commas[depth], limits[depth], blank = 0, limitAfter(message[:i]), c == '{'
			s.objects++
		case c == '}' || c == ']':
			if blank {
				s.empties++
			}
			depth, blank = max(depth-1, 0), false
		case c == ',':
			commas[depth]++
			if commas[depth] >= limits[depth] {
				return tooMany(limits[depth], "items in one list")
			}
			s.items++
		}
	}
	switch {
	case s.empties > request.MaxEmptyMessages:
		return tooMany(request.MaxEmptyMessages, "empty objects and strings")
	case s.objects > maxObjects:
		return tooMany(maxObjects, "objects and lists")
	}
	return nil
}

// limitAfter returns the most items in a list that follows some JSON.
func limitAfter(before []byte) int {
	name := bytes.TrimRight(before, ": \t\r\n")
	if bytes.HasSuffix(name, []byte(`"weights"`)) || bytes.HasSuffix(name, []byte(`"heights"`)) {
		return request.MaxDoubles
	}
	return maxListItems
}

func tooMany(limit int, parts string) error {
	return status.Errorf(codes.InvalidArgument, "the JSON has over %d %s; split the request", limit, parts)
}
