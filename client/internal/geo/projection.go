package geo

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Projection names a coordinate system, as a grid's frame stores it. It is one of:
//
//   - "", for none, with lengths in metres
//   - "EPSG:" and a code, whose unit is the degree from 4000 to 4999, and otherwise the metre
//   - WKT
//   - "GeoTIFF:" and the JSON of [Keys] that no such code stands for
//   - [SomeDegrees]
type Projection string

// SomeDegrees is the projection of a raster that names none, and looks as if in degrees.
const SomeDegrees Projection = "degrees"

// Unit is what a projection measures in.
type Unit int

// The units, as far as a distance depends on them.
const (
	Metres Unit = iota
	Degrees
	// MercatorMetres are true only along one parallel, and twice too long at 60°. So are a plate carrée's.
	MercatorMetres
	OtherLength
	Unstated
)

var (
	epsgCode   = regexp.MustCompile(`^(?i:EPSG):(\d{1,6})$`)
	wktStart   = regexp.MustCompile(`^[A-Z_]+\s*\[`)
	wktCode    = regexp.MustCompile(`(?:AUTHORITY|ID)\["EPSG",\s*"?(\d{1,6})"?\]\s*\]$`)
	wktPlane   = regexp.MustCompile(`\b(PROJCS|PROJCRS|PROJECTEDCRS|LOCAL_CS|ENGCRS)\s*\[`)
	wktGlobe   = regexp.MustCompile(`\b(GEOGCS|GEOGCRS|GEODCRS)\s*\[`)
	wktHeights = regexp.MustCompile(`\b(VERT_CS|VERTCS|VERTCRS)\s*\[`)
	wktUnit    = regexp.MustCompile(`UNIT\s*\[\s*"[^"]*"\s*,\s*([-+.\deE]+)`)
	wktMethod  = regexp.MustCompile(`(?i)(PROJECTION|METHOD)\s*\[\s*"((Popular.Visualisation.Pseudo.)?Mercator|Equirectangular|Equidistant.Cylindrical|Plate.Carree)`)
	// Before WKT, a .prj had lines such as "Projection UTM" and "Units METERS".
	arcInfoStart  = regexp.MustCompile(`(?i)^projection\s`)
	arcInfoGlobe  = regexp.MustCompile(`(?im)^\s*projection\s+geographic`)
	arcInfoMetres = regexp.MustCompile(`(?im)^\s*units\s+meters`)
)

// Code returns the projection's EPSG code, or 0.
func (p Projection) Code() int {
	if keys, ok := p.ownKeys(); ok {
		return keys.code()
	}
	for _, pattern := range []*regexp.Regexp{epsgCode, wktCode} {
		if match := pattern.FindStringSubmatch(string(p)); match != nil {
			code, _ := strconv.Atoi(match[1])
			return code
		}
	}
	return 0
}

func fromCode(code int) Projection { return Projection(fmt.Sprintf("EPSG:%d", code)) }

func (p Projection) isWKT() bool { return wktStart.MatchString(string(p)) }

// IsPRJ reports whether the text is what a .prj file may hold.
func (p Projection) IsPRJ() bool { return p.isWKT() || arcInfoStart.MatchString(string(p)) }

// Unit returns the unit of x and y.
func (p Projection) Unit() Unit {
	keys, hasKeys := p.ownKeys()
	switch text := string(p); {
	case hasKeys:
		return keys.unit()
	case p.isWKT():
		return unitOfWKT(text)
	case epsgCode.MatchString(text):
		return unitOfCode(p.Code())
	case p == SomeDegrees, arcInfoGlobe.MatchString(text):
		return Degrees
	case p == "", arcInfoMetres.MatchString(text):
		return Metres
	}
	return Unstated
}

// cylindricalCodes are the common Mercator and plate carrée maps of the world.
var cylindricalCodes = []int{3395, 3785, 3832, 3857, 4087, 32662, 900913}

func unitOfCode(code int) Unit {
	switch {
	case slices.Contains(cylindricalCodes, code):
		return MercatorMetres
	case code >= 4000 && code < 5000:
		return Degrees
	}
	return Metres
}

func unitOfWKT(wkt string) Unit {
	wkt = wktHeights.Split(wkt, 2)[0]
	units := wktUnit.FindAllStringSubmatch(wkt, -1)
	switch {
	case !wktPlane.MatchString(wkt) && wktGlobe.MatchString(wkt):
		return Degrees
	case len(units) == 0:
		return Unstated
	case wktMethod.MatchString(wkt):
		return MercatorMetres
	}
	// Those before the last are the units of the datum and the parameters.
	if metres, _ := strconv.ParseFloat(units[len(units)-1][1], 64); metres != 1 {
		return OtherLength
	}
	return Metres
}

// AssumingMetres settles a unit that the projection leaves unsaid.
func (p Projection) AssumingMetres() Projection {
	keys, hasKeys := p.ownKeys()
	switch {
	case p.Unit() != Unstated && p != SomeDegrees:
		return p
	case hasKeys:
		keys[keyLinearUnit] = Key{Short: unitMetre}
		return keys.Projection()
	}
	return ""
}

// Name returns a few words for the projection, which are its author's.
func (p Projection) Name() string {
	_, hasKeys := p.ownKeys()
	switch {
	case p.Code() != 0:
		return string(fromCode(p.Code()))
	case hasKeys:
		return "user-defined"
	case p.isWKT():
		_, rest, _ := strings.Cut(string(p), `"`)
		name, _, _ := strings.Cut(rest, `"`)
		return name
	}
	return strings.Join(strings.Fields(string(p)), " ")
}

// IsNone reports whether there is no coordinate system to pass on.
func (p Projection) IsNone() bool { return p == "" || p == SomeDegrees }
