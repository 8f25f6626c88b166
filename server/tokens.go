package server

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A grant is what the token file says of a token. The zero value is for one that it does not list.
type grant struct {
	role role
	// holder stands for the token in the log. Even a hash would let a reader test guesses.
	holder string
}

// grants is keyed by hash, so the time that a look-up takes says nothing of a token.
type grants map[[sha256.Size]byte]grant

func (g grants) of(token string) grant { return g[sha256.Sum256([]byte(token))] }

var roleNames = map[string]role{"read": reader, "write": writer}

// parseTokens returns the tokens that are validly listed, and the first fault.
// Its errors quote nothing, since any word of a malformed line might be a token.
func parseTokens(contents [][]byte) (listed grants, fault error) {
	listed = grants{}
	for i, line := range strings.Split(string(contents[0]), "\n") {
		words := strings.Fields(line)
		if comment := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); comment >= 0 {
			words = words[:comment]
		}
		if len(words) == 0 {
			continue
		}
		key := sha256.Sum256([]byte(words[0]))
		granted, err := parseGrant(words, i+1)
		if _, repeated := listed[key]; repeated {
			granted, err = grant{}, errors.New("this token is already listed")
		}
		listed[key] = granted
		if err != nil && fault == nil {
			fault = fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if len(listed) == 0 {
		return listed, errors.New("the file lists no token")
	}
	return listed, fault
}

// parseGrant reads the words "TOKEN read|write [name=NAME]".
func parseGrant(words []string, line int) (grant, error) {
	if strings.ContainsFunc(words[0], func(r rune) bool { return r < '!' || r > '~' }) {
		return grant{}, errors.New("a token must be printable ASCII, in a file saved as UTF-8")
	}
	if len(words) < 2 || roleNames[words[1]] == anonymous {
		return grant{}, errors.New(`want a token, a space, and then "read" or "write"`)
	}
	name, named := strings.CutPrefix(strings.Join(words[2:], " "), "name=")
	if len(words) > 3 || len(words) == 3 && !named {
		return grant{}, errors.New(`only "name=NAME", with no spaces, or a comment may follow "read" or "write"`)
	}
	return grant{roleNames[words[1]], cmp.Or(name, fmt.Sprint("line ", line))}, nil
}
