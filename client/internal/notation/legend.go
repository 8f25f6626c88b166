package notation

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// legendPair takes as little as it can for the symbol, which may be "," or "=".
var legendPair = regexp.MustCompile(`^(.+?)=\s*([^,=\s]+)\s*(?:,|$)`)

// ParseLegend reads pairs such as ~=3,T=0, or a JSON object.
func ParseLegend(text string) (map[string]int32, error) {
	legend := map[string]int32{}
	if strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "{=") {
		return legend, json.Unmarshal([]byte(text), &legend)
	}
	for text != "" {
		pair := legendPair.FindStringSubmatch(text)
		if pair == nil {
			return nil, fmt.Errorf("%q is not SYMBOL=VALUE", text)
		}
		value, err := ParseGridValue(pair[2])
		if err != nil {
			return nil, err
		}
		legend[cmp.Or(strings.TrimSpace(pair[1]), " ")] = int32(value)
		text = text[len(pair[0]):]
	}
	return legend, nil
}

// ParseGridValue reads a value from 0 to 255, or wall.
func ParseGridValue(text string) (byte, error) {
	if text == "wall" {
		return 0, nil
	}
	value, err := strconv.ParseUint(text, 10, 8)
	if err != nil {
		return 0, fmt.Errorf("%q is not a value from 0 to 255, or wall", text)
	}
	return byte(value), nil
}
