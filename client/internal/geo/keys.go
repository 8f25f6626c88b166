package geo

import (
	"encoding/json"
	"maps"
	"strings"
)

// Keys are a GeoTIFF's GeoKeys, by their numbers.
type Keys map[uint16]Key

// A Key has one of its three values.
type Key struct {
	Short   uint16    `json:"short,omitempty"`
	Doubles []float64 `json:"doubles,omitempty"`
	Text    string    `json:"text,omitempty"`
}

const (
	keyModel        = 1024
	keyRasterType   = 1025
	keyCitation     = 1026
	keyGlobe        = 2048
	keyDatum        = 2050
	keyMeridian     = 2051
	keyAngularUnit  = 2054
	keySemiMajor    = 2057
	keyFlattening   = 2059
	keyMeridianAt   = 2061
	keyShiftToWGS84 = 2062
	keyPlane        = 3072
	keyPlaneText    = 3073
	keyConversion   = 3074
	keyMethod       = 3075
	keyLinearUnit   = 3076
	keyUnitSize     = 3077

	modelPlane        = 1
	modelGlobe        = 2
	pixelIsArea       = 1
	pixelIsPoint      = 2
	methodMercator    = 7
	methodPlateCarree = 17
	greenwich         = 8901
	unitMetre         = 9001
	unitDegree        = 9102
	userDefined       = 32767

	keysPrefix = "GeoTIFF:"
	// wktPrefix is how ArcGIS and GDAL put WKT in a key.
	wktPrefix = "ESRI PE String = "
)

// PlacesCentres reports whether the file's coordinates are those of cells' centres, and not corners.
func (k Keys) PlacesCentres() bool { return k[keyRasterType].Short == pixelIsPoint }

// Projection returns a code where one says it all, and otherwise keeps every key.
func (k Keys) Projection() Projection {
	k = maps.Clone(k)
	delete(k, keyRasterType)
	if len(k) == 0 {
		return ""
	}
	if code := k.code(); code != 0 && k.unit() == unitOfCode(code) {
		return fromCode(code)
	}
	if wkt := k.embeddedWKT(); wkt != "" && k.code() == 0 {
		return Projection(wkt)
	}
	text, _ := json.Marshal(k) // a reader lets only finite numbers in
	return Projection(keysPrefix + string(text))
}

func (p Projection) ownKeys() (keys Keys, ok bool) {
	text, ok := strings.CutPrefix(string(p), keysPrefix)
	return keys, ok && json.Unmarshal([]byte(text), &keys) == nil && keys != nil
}

// Keys returns the GeoKeys for a file whose coordinates are those of corners, or nil if none would do.
func (p Projection) Keys() Keys {
	keys, hasKeys := p.ownKeys()
	switch code := p.Code(); {
	case hasKeys:
	case code > 0 && code < userDefined && p.Unit() == Degrees:
		keys = Keys{keyModel: {Short: modelGlobe}, keyGlobe: {Short: uint16(code)}}
	case code > 0 && code < userDefined && (p.Unit() == Metres || p.Unit() == MercatorMetres) && !wktHeights.MatchString(string(p)):
		keys = Keys{keyModel: {Short: modelPlane}, keyPlane: {Short: uint16(code)}, keyLinearUnit: {Short: unitMetre}}
	case p.isWKT():
		keys = Keys{keyModel: {Short: userDefined}, keyPlaneText: {Text: wktPrefix + string(p)}}
	default:
		return nil
	}
	keys[keyRasterType] = Key{Short: pixelIsArea}
	return keys
}

func (k Keys) isGlobe() bool {
	return k[keyModel].Short == modelGlobe || k[keyModel].Short == 0 && k[keyPlane].Short == 0 && k[keyGlobe].Short != 0
}

func (k Keys) code() int {
	code := k[keyPlane].Short
	if k.isGlobe() {
		code = k[keyGlobe].Short
	}
	if code >= userDefined {
		return 0
	}
	return int(code)
}

func (k Keys) embeddedWKT() string {
	_, wkt, _ := strings.Cut(k[keyPlaneText].Text, wktPrefix)
	return strings.TrimRight(wkt, "|")
}

func (k Keys) number(id uint16, otherwise float64) float64 {
	if len(k[id].Doubles) == 0 {
		return otherwise
	}
	return k[id].Doubles[0]
}

func (k Keys) unit() Unit {
	_, _, isUTM := utmOfCode(k.code())
	switch unit := k[keyLinearUnit].Short; {
	case k.isGlobe():
		return Degrees
	case k.embeddedWKT() != "":
		return unitOfWKT(k.embeddedWKT())
	case k[keyMethod].Short == methodMercator, k[keyMethod].Short == methodPlateCarree, unitOfCode(k.code()) == MercatorMetres:
		return MercatorMetres
	case unit == unitMetre, unit == userDefined && k.number(keyUnitSize, 0) == 1, unit == 0 && isUTM:
		return Metres
	case unit == 0:
		return Unstated // GeoTIFF 1.1 leaves it to the EPSG's tables
	}
	return OtherLength
}
