package web

import (
	"strings"
	"testing"
)

func TestOnlyListsOfDoublesMayBeVeryLong(t *testing.T) {
	list := "[" + strings.Repeat("1,", maxListItems) + "1]"
	for name, allowed := range map[string]bool{"weights": true, "heights": true, "rows": false} {
		if _, err := checkShape("application/json", []byte(`{"grid": {"`+name+`" : `+list+`}}`)); (err == nil) != allowed {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
