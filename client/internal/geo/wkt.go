package geo

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// PRJ returns what a .prj file says for the projection, or "". Without the EPSG's tables,
// a code or GeoKeys can be spelled out only for the datums and methods below.
func (p Projection) PRJ() string {
	keys, hasKeys := p.ownKeys()
	switch code := p.Code(); {
	case p.IsNone():
		return ""
	case !hasKeys && !epsgCode.MatchString(string(p)):
		return string(p)
	case code != 0:
		return cmp.Or(wktOfCode(code), keys.embeddedWKT())
	}
	return keys.wkt()
}

// GeoJSONName returns the name of a GeoJSON file's "crs", or "" if none would do.
func (p Projection) GeoJSONName() string {
	switch wkt := Projection(p.PRJ()); {
	case p == "":
		return `LOCAL_CS["unknown",UNIT["metre",1]]` // or else it would be taken for WGS 84
	case p.Code() == wgs84, p == SomeDegrees:
		return "urn:ogc:def:crs:OGC:1.3:CRS84" // longitude first
	case p.Code() != 0:
		return fmt.Sprintf("urn:ogc:def:crs:EPSG::%d", p.Code())
	case wkt.isWKT():
		return string(wkt)
	}
	return ""
}

const (
	wgs84, nad83, etrs89 = 4326, 4269, 4258
	// datumAboveGlobe is how far a datum's code lies above that of its coordinates.
	datumAboveGlobe = 2000

	grs80 = `SPHEROID["GRS 1980",6378137,298.257222101]`
)

var datums = map[int]struct{ name, wkt string }{
	wgs84:  {"WGS 84", `"WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]`},
	nad83:  {"NAD83", `"North_American_Datum_1983",` + grs80},
	etrs89: {"ETRS89", `"European_Terrestrial_Reference_System_1989",` + grs80},
}

// A utmZone is from 1 to 60, and negative in the south.
type utmZone int

func utmOfCode(code int) (globe int, zone utmZone, ok bool) {
	switch number := utmZone(code % 100); {
	case code > 32600 && code <= 32660:
		return wgs84, number, true
	case code > 32700 && code <= 32760:
		return wgs84, -number, true
	case code > 26900 && code <= 26923:
		return nad83, number, true
	case code >= 25828 && code <= 25837:
		return etrs89, number, true
	}
	return 0, 0, false
}

func (z utmZone) String() string {
	if z < 0 {
		return fmt.Sprintf("UTM zone %dS", int(-z))
	}
	return fmt.Sprintf("UTM zone %dN", int(z))
}

func (z utmZone) wkt() string {
	northing := 0.0
	if z < 0 {
		z, northing = -z, 1e7
	}
	return methods[methodTransverseMercator].wkt(Keys{
		keyOriginLong: {Doubles: []float64{float64(6*z - 183)}}, keyScale: {Doubles: []float64{0.9996}},
		keyEasting: {Doubles: []float64{5e5}}, keyNorthing: {Doubles: []float64{northing}},
	})
}

func globeWKT(name, datum, more string) string {
	return fmt.Sprintf(`GEOGCS["%s",DATUM[%s],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]%s]`, name, datum, more)
}

func planeWKT(name, globe, conversion, more string) string {
	return fmt.Sprintf(`PROJCS["%s",%s,%s,UNIT["metre",1]%s]`, name, globe, conversion, more)
}

func wktOfCode(code int) string {
	authority := fmt.Sprintf(`,AUTHORITY["EPSG","%d"]`, code)
	if datum, ok := datums[code]; ok {
		return globeWKT(datum.name, datum.wkt, authority)
	}
	if globe, zone, ok := utmOfCode(code); ok {
		return planeWKT(datums[globe].name+" / "+zone.String(), wktOfCode(globe), zone.wkt(), authority)
	}
	return ""
}

const (
	methodTransverseMercator = 1
	methodLambertConic       = 8
	methodLambertAzimuthal   = 10
	methodAlbers             = 11

	keyParallel1, keyParallel2        = 3078, 3079
	keyOriginLong, keyOriginLat       = 3080, 3081
	keyEasting, keyNorthing           = 3082, 3083
	keyFalseLong, keyFalseLat         = 3084, 3085
	keyFalseEasting, keyFalseNorthing = 3086, 3087
	keyCentreLong, keyCentreLat       = 3088, 3089
	keyScale                          = 3092
)

// A method has WKT's names for a projection and for the two angles of its origin.
type method struct {
	name, latitude, longitude string
	isConic, hasScale         bool
}

var methods = map[uint16]method{
	methodTransverseMercator: {name: "Transverse_Mercator", latitude: "latitude_of_origin", longitude: "central_meridian", hasScale: true},
	methodLambertConic:       {name: "Lambert_Conformal_Conic_2SP", latitude: "latitude_of_origin", longitude: "central_meridian", isConic: true},
	methodLambertAzimuthal:   {name: "Lambert_Azimuthal_Equal_Area", latitude: "latitude_of_center", longitude: "longitude_of_center"},
	methodAlbers:             {name: "Albers_Conic_Equal_Area", latitude: "latitude_of_center", longitude: "longitude_of_center", isConic: true},
}

func (m method) wkt(k Keys) string {
	wkt := `PROJECTION["` + m.name + `"]`
	// Writers differ in which key they give a parameter.
	add := func(name string, value float64, ids ...uint16) {
		for _, id := range ids {
			value = k.number(id, value)
		}
		wkt += `,PARAMETER["` + name + `",` + numbers(value) + "]"
	}
	add(m.latitude, 0, keyCentreLat, keyFalseLat, keyOriginLat)
	add(m.longitude, 0, keyCentreLong, keyFalseLong, keyOriginLong)
	if m.isConic {
		add("standard_parallel_1", 0, keyParallel1)
		add("standard_parallel_2", 0, keyParallel2)
	}
	if m.hasScale {
		add("scale_factor", 1, keyScale)
	}
	add("false_easting", 0, keyFalseEasting, keyEasting)
	add("false_northing", 0, keyFalseNorthing, keyNorthing)
	return wkt
}

// wkt spells out a user-defined system, or returns "".
func (k Keys) wkt() string {
	const northernUTM, southernUTM = 16000, 16100 // plus the zone
	globe := k.globeWKT()
	method, isKnown := methods[k[keyMethod].Short]
	switch conversion := utmZone(k[keyConversion].Short); {
	case globe == "" || k.isGlobe():
		return globe
	case k.unit() != Metres:
		return ""
	case conversion > northernUTM && conversion <= northernUTM+60:
		return planeWKT("unknown", globe, (conversion - northernUTM).wkt(), "")
	case conversion > southernUTM && conversion <= southernUTM+60:
		return planeWKT("unknown", globe, (southernUTM - conversion).wkt(), "")
	case isKnown:
		return planeWKT("unknown", globe, method.wkt(k), "")
	}
	return ""
}

func (k Keys) globeWKT() string {
	globe, datum := int(cmp.Or(k[keyGlobe].Short, userDefined)), int(cmp.Or(k[keyDatum].Short, userDefined))
	radius, flattening := k.number(keySemiMajor, 0), k.number(keyFlattening, 0)
	switch {
	case cmp.Or(k[keyAngularUnit].Short, unitDegree) != unitDegree, cmp.Or(k[keyMeridian].Short, greenwich) != greenwich, k.number(keyMeridianAt, 0) != 0:
		return ""
	case globe != userDefined:
		return wktOfCode(globe)
	case datum != userDefined:
		return wktOfCode(datum - datumAboveGlobe)
	case radius == 0 || flattening == 0:
		return ""
	}
	own := `"unknown",SPHEROID["unknown",` + numbers(radius, flattening) + "]"
	if shift := k[keyShiftToWGS84].Doubles; len(shift) > 0 {
		own += ",TOWGS84[" + numbers(shift...) + "]"
	}
	return globeWKT("unknown", own, "")
}

func numbers(values ...float64) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strings.Join(texts, ",")
}
