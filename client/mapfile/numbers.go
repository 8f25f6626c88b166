package mapfile

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// parseNumber takes a comma for a decimal point. See decimalMarks for when it is not.
func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return number, err == nil
}

func isNumber(text string) bool {
	_, ok := parseNumber(text)
	return ok
}

// wholeNumber reads 3 however a spreadsheet or NumPy spells it: 3.0, 3,0 or 3e+00.
func wholeNumber(text string) (int, bool) {
	if !strings.ContainsAny(text, ".,eE") {
		n, err := strconv.Atoi(text)
		return n, err == nil
	}
	f, ok := parseNumber(text)
	return int(f), ok && f == math.Trunc(f) && math.Abs(f) <= math.MaxInt32
}

func isFinite(x float64) bool {
	return !math.IsNaN(x) && !math.IsInf(x, 0)
}

var groupedNumber = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)

// decimalMarks watches a table's numbers for 1,000 and 1.000, which are a thousand
// to some people and one to others. The rest of the table often tells which.
type decimalMarks struct {
	comma, point markUse
	sawNoMark    bool
	// tabsMayGroup widens the doubt about points between tabs from 1.000 to the likes of 1.500.
	tabsMayGroup bool
}

type markUse struct {
	doubt     error // about the first number that could be thousands
	isDecimal bool  // as shown by one that could not, such as 0,000 or 2,5
}

func (d *decimalMarks) see(row record, field string) {
	at := max(strings.LastIndexByte(field, '.'), strings.LastIndexByte(field, ','))
	if at < 0 {
		d.sawNoMark = d.sawNoMark || isNumber(field) && strings.ContainsAny(field, "0123456789")
		return
	}
	use := &d.comma
	if field[at] == '.' {
		use = &d.point
	}
	switch {
	case use.isDecimal || !isNumber(field):
	case !groupedNumber.MatchString(field):
		use.isDecimal = true
	case use.doubt == nil && (use == &d.comma || d.groupsWithPoints(row, field)):
		use.doubt = atLine(row.Number, fmt.Errorf("%s could be thousands or a fraction: write it with no %q", quote(field), field[at:at+1]))
	}
}

// groupsWithPoints goes by the separator. Semicolons come with decimal commas, and
// tabs with either mark.
func (d *decimalMarks) groupsWithPoints(row record, field string) bool {
	return row.separator == ';' || row.separator == '\t' && (d.tabsMayGroup || strings.HasSuffix(field, ".000"))
}

// doubt returns an error if the numbers so far leave one of them ambiguous.
func (d *decimalMarks) doubt() error {
	switch {
	case d.comma.doubt != nil && !d.comma.isDecimal:
		return d.comma.doubt
	case !d.point.isDecimal && (d.sawNoMark || d.comma.isDecimal): // or else all are printed alike, as by %.3f
		return d.point.doubt
	}
	return nil
}
