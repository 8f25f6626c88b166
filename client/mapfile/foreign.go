package mapfile

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	toGeoTIFF = "convert it with gdal_translate -of GTiff"
	rasterize = "make a raster of it with gdal_rasterize"
	toPNG     = "save it as a PNG"
	toCSV     = "save it as CSV"
	toNPY     = "save the array with numpy.save"
	toTiled   = "export it as a Tiled map or as CSV"
	unpackIt  = "unpack it first"
)

// foreignFormats are those that people try. A pattern sees each byte of a file as one
// character, after the file's ending and a colon. The first that matches names it.
var foreignFormats = []struct{ pattern, name, advice string }{
	{`^\.npz:|:PK\x03\x04(?s:.{26})\w+\.npy`, "a NumPy .npz archive", toNPY},
	{`^\.(xlsx?|ods):(PK|\xd0\xcf)`, "a spreadsheet", toCSV},
	{`:PK\x03\x04`, "a ZIP archive", unpackIt},
	{`:\x1f\x8b`, "compressed with gzip", unpackIt},
	{`:(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a)|^\.tar:`, "compressed or an archive", unpackIt},
	{`:MATLAB \d`, "a MATLAB file", toCSV},
	{`:CDF[\x01\x02\x05]|^\.nc4?:`, "NetCDF", toGeoTIFF},
	{`:(\x89HDF|\x0e\x03\x13\x01)`, "HDF", toGeoTIFF},
	{`:SQLite format 3`, "a GeoPackage or another SQLite database", toGeoTIFF},
	{`:EHFA_HEADER`, "an ERDAS Imagine raster", toGeoTIFF},
	{`:(\x00\x00\x00\x0cjP|\xff\x4f\xff\x51)`, "JPEG 2000", toGeoTIFF},
	{`:GRIB(?s:...)[\x01\x02]`, "GRIB", toGeoTIFF},
	{`:DS(AA\s|BB|RB)`, "a Surfer grid", toGeoTIFF},
	{`:(north|proj):\s`, "a GRASS ASCII raster", toGeoTIFF},
	{`^\.hgt:`, "an SRTM tile", toGeoTIFF},
	{`^\.(bil|bip|bsq|flt|hdr|adf|dem|dt[012]|gr[di]|rst|sdat):`, "a GIS raster of another kind", toGeoTIFF},
	{`^\.xyz:`, "a list of XYZ points", toGeoTIFF},
	{`:\x00\x00\x27\x0a`, "a shapefile", rasterize},
	{`:LASF`, "a LAS point cloud", "make a raster of it with PDAL"},
	{`:PAR1`, "Parquet", toCSV},
	{`:\x80[\x02-\x05]`, "a Python pickle", toNPY},
	{`:%PDF-`, "a PDF", toPNG},
	{`:RIFF(?s:....)WEBP`, "a WebP image", toPNG},
	{`:(8BPS|gimp xcf)|^\.(ase|aseprite):`, "a paint program's own", toPNG},
	{`:# Octomap|^\.(pcd|posegraph|pbstream):`, "a robot's map in another form", "save it with Nav2's map saver"},
	{`:\[gd_(scene|resource)`, "a Godot scene", toTiled},
	{`:%YAML 1\.1\s+%TAG !u!`, "a Unity asset", toTiled},
	{`:return\s*\{\s*version`, "a Tiled map exported as Lua", "give the .tmx or the .tmj"},
	{anyXML + `<tileset\s|` + anyJSON + `"type"\s*:\s*"tileset"`, "a Tiled tileset", "give the map that uses it"},
	{anyJSON + `"type"\s*:\s*"world"`, "a Tiled world", "give one of its maps"},
	{anyJSON + `"LDtk`, "an LDtk project", toTiled},
	{anyJSON + `"type"\s*:\s*"(Feature|FeatureCollection|Topology)"`, "GeoJSON", rasterize},
	{anyXML + `<VRTDataset`, "a GDAL virtual raster", toGeoTIFF},
	{anyXML + `<(kml|gpx|osm)\b`, "KML, GPX or OpenStreetMap data", rasterize},
	{anyXML + `<svg\b`, "an SVG drawing", toPNG},
	{`:\s*(?i:<!doctype html|<html)`, "a web page", "download the map itself"},
	{`:version https://git-lfs`, "a Git LFS pointer", "fetch the map with git lfs pull"},
	{`:(PROJCS|GEOGCS)\[`, "a projection", "give the raster beside it"},
	{`:(\xef\xbb\xbf)?\s*<\?xml`, "XML other than a Tiled map", toTiled},
}

const (
	anyXML  = `:(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*`
	anyJSON = `:(\xef\xbb\xbf)?\s*\{(?s:.*)`
)

// errForeign is for a file that would otherwise be misread.
var errForeign = errors.New("the format is not one that can be read")

// nameOtherFormat explains a failure by what the file is, if it is something that no
// reader here takes. Coming only after a failure, it never turns a good map away.
func (in *input) nameOtherFormat(err error) error {
	if err == nil || in.head == nil {
		return err
	}
	switch format, failure := detectFormat(in.head, ""); {
	case errors.Is(err, errForeign), failure != nil:
	case format == Tiled, format == ASC, format == GeoTIFF, format == NPY, errors.Is(err, ErrWhichWall), errors.Is(err, ErrWhichZero), errors.Is(err, ErrWhichLabels):
		return err
	}
	subject := []rune(strings.ReplaceAll(strings.ToLower(filepath.Ext(in.path)), ":", "") + ":")
	for _, b := range in.head {
		subject = append(subject, rune(b))
	}
	text := string(subject)
	for _, f := range foreignFormats {
		if regexp.MustCompile(`^(?:[^:]*(?:` + f.pattern + `))`).MatchString(text) {
			return fmt.Errorf("the file is %s, which gridpath does not read: %s", f.name, f.advice)
		}
	}
	return err
}
