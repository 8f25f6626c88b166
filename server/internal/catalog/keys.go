package catalog

import (
	"reflect"
	"sync/atomic"

	"example.com/gridpath/server/pathfind"
)

// A keyMemo remembers the key of the rules that were last used. Callers tend to repeat
// theirs, and to work a key out takes as long as a prepared search.
type keyMemo struct{ last atomic.Pointer[keyedRules] }

type keyedRules struct {
	rules   pathfind.Rules
	outline pathfind.Outline
	key     string
}

// of is [pathfind.Rules.Key].
func (m *keyMemo) of(rules pathfind.Rules, outline pathfind.Outline) (string, error) {
	if last := m.last.Load(); last != nil && last.outline == outline && reflect.DeepEqual(last.rules, rules) {
		return last.key, nil
	}
	key, err := rules.Key(outline)
	if err == nil {
		m.last.Store(&keyedRules{rules, outline, key})
	}
	return key, err
}
