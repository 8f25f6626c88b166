"""Passes rasters from GDAL through gridpath and back: some that it makes, and those named."""

import itertools
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pyogrio
import rasterio
from command import Cells, gridpath, middle_open_cell, read
from rasterio.crs import CRS
from rasterio.transform import Affine, from_origin
from rasterio.warp import transform as reproject

NORTH_UP = from_origin(400_000.25, 4_100_000, 30, 30)
NO_DATA = 99


def make(path: Path, dtype: str = "float32", **options: Any) -> Path:
    cells = np.random.default_rng(1).uniform(1, 120, (37, 45)).astype(dtype)
    cells[5, 3:30] = NO_DATA
    options = {"crs": "EPSG:32633", "transform": NORTH_UP, "nodata": NO_DATA, **options}
    driver = options.pop("driver", None)
    with rasterio.open(path, "w", driver, 45, 37, 1, dtype=dtype, **options) as file:
        file.write(cells, 1)
    return path


def check_cells(path: Path) -> None:
    """Every cell is read as GDAL reads it. Heights are, so that they may be negative."""
    want = read(path)
    grid_id = gridpath("grid", "put", "{1}x{0}".format(*want.shape), "--heights", path).stdout.strip()
    grid = json.loads(gridpath("grid", "get", grid_id, "--api").stdout)
    np.testing.assert_array_equal(grid["heights"], np.where(np.isinf(want), 0, want).ravel(), str(path))
    assert f" {np.isinf(want).sum()} walls" in gridpath("info", grid_id).stdout, path


def check_encodings(scratch: Path) -> None:
    types = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "int64", "float32", "float64"]
    tiles = {"tiled": True, "blockxsize": 32, "blockysize": 16, "endianness": "big"}
    layouts: list[dict[str, Any]] = [{"blockysize": 8}, tiles]
    for dtype, compress, layout in itertools.product(types, ["lzw", "deflate"], layouts):
        for predictor in [2, 3] if "float" in dtype else [2]:
            check_cells(make(scratch / "a.tif", dtype, compress=compress, predictor=predictor, **layout))
    for compress in ["none", "packbits", "zstd"]:
        check_cells(make(scratch / "a.tif", compress=compress, bigtiff="yes"))
    check_cells(make(scratch / "a.tif", driver="COG", blocksize=16))
    check_cells(make(scratch / "a.tif", "uint8", nbits=1, nodata=None))
    check_cells(make(scratch / "a.asc"))
    print("every encoding is read")


def same_place(got: CRS | None, want: CRS | None, points: list[tuple[float, float]]) -> None:
    """Two spellings of a projection must put points at the same longitude and latitude."""
    if want is None:
        assert got is None or not (got.is_projected or got.is_geographic), got
        return
    assert got is not None
    here, there = (reproject(crs, "EPSG:4326", *zip(*points, strict=True)) for crs in (got, want))
    np.testing.assert_allclose(here, there, rtol=0, atol=1e-8)


def check_fields(path: Path, source: list[object], out: Path, has_prj: bool) -> Cells:
    with rasterio.open(path) as file:
        transform, crs = file.transform, file.crs
    field = ["field", *source, "--from", "{},{}".format(*middle_open_cell(read(path))), "--out"]
    gridpath(*field, out.with_suffix(".npy"))
    costs: Cells = np.load(out.with_suffix(".npy"))
    assert costs.dtype == np.float64 and np.isinf(costs[np.isinf(read(path))]).all()
    for ending in [".tif", ".asc"]:
        if ending == ".asc" and (transform.b != 0 or transform.e > 0):
            assert "write a .tif" in gridpath(*field, out.with_suffix(ending), fails=True).stderr
            continue
        out.with_suffix(".prj").unlink(missing_ok=True)
        said = gridpath(*field, out.with_suffix(ending)).stderr
        np.testing.assert_array_equal(read(out.with_suffix(ending)), costs)
        with rasterio.open(out.with_suffix(ending)) as file:
            np.testing.assert_allclose(file.transform, transform, rtol=1e-12, atol=1e-12)
            if ending == ".asc" and not has_prj:
                assert file.crs is None and "cannot name the projection" in said
            else:
                same_place(file.crs, crs, [transform * (1, 1), transform * (3, 2)])
    return costs


def check_route(path: Path, source: list[object], out: Path, costs: Cells) -> None:
    """The route's points are the centres of cells, along which the field rises to its cost."""
    start = middle_open_cell(read(path))
    goal = np.unravel_index(np.where(np.isinf(costs), -1, costs).argmax(), costs.shape)
    gridpath("solve", *source, "--from", "{},{}".format(*start), "--to", "{},{}".format(*goal), "--out", out)
    meta, _, lines, fields = pyogrio.raw.read(out)
    assert meta["geometry_type"] == "LineString"
    points = np.frombuffer(lines[0], "<f8", offset=9).reshape(-1, 2)  # past the header of its WKB
    with rasterio.open(path) as file:
        cells = [file.index(x, y) for x, y in points]
        np.testing.assert_allclose([file.xy(*cell) for cell in cells], points, rtol=0, atol=1e-6)
        same_place(CRS.from_user_input(meta["crs"]), file.crs, [file.xy(*start)])
    assert cells[0] == start and cells[-1] == goal and (np.diff([costs[cell] for cell in cells]) >= 0).all()
    np.testing.assert_allclose(fields[list(meta["fields"]).index("cost")], costs[goal], rtol=1e-9)


def check_outputs(path: Path, scratch: Path, has_prj: bool = True, by_id: bool = True) -> None:
    cells = read(path)
    source: list[object] = [path, "--zero", "free"]
    if cells.min() < 0:
        source = ["{1}x{0}".format(*cells.shape), "--heights", path]
    sources = [source]
    if by_id:
        sources.append([gridpath("grid", "put", *source).stdout.strip()])
    for one in sources:
        check_route(path, one, scratch / "out.geojson", check_fields(path, one, scratch / "out", has_prj))


def check_projections(scratch: Path) -> None:
    conic = "+lat_1=29.5 +lat_2=45.5 +lat_0=23 +lon_0=-95 +x_0=100 +y_0=7"
    for crs, has_prj, refusal in [
        (None, True, ""),
        ("EPSG:32633", True, ""),
        ("EPSG:32756", True, ""),
        ("EPSG:26911", True, ""),
        ("EPSG:25832", True, ""),
        ("EPSG:32633+5773", True, ""),
        ("EPSG:27700", False, ""),
        ("EPSG:4484", False, ""),
        ("ESRI:54009", True, ""),
        (f"+proj=aea {conic} +datum=NAD83", True, ""),
        (f"+proj=lcc {conic} +datum=WGS84", True, ""),
        ("+proj=tmerc +lon_0=11 +k=0.99 +ellps=bessel +towgs84=100,200,300", True, ""),
        ("EPSG:2263", False, "not the metre"),
        ("EPSG:3857", False, "Mercator"),
        ("EPSG:4087", False, "Mercator"),
        ("EPSG:4326", True, "degrees"),
        ("EPSG:6318", False, "degrees"),
    ]:
        place = from_origin(-100, 40, 0.25, 0.25) if refusal == "degrees" else NORTH_UP
        tiff, asc = (make(scratch / name, crs=crs, transform=place) for name in ["in.tif", "in.asc"])
        check_outputs(tiff, scratch, has_prj)
        check_outputs(asc, scratch, by_id=False)
        for name in [tiff, asc, gridpath("grid", "put", tiff).stdout.strip()]:
            done = gridpath("matrix", name, "--metres", "--from", "400015,4099985", fails=bool(refusal))
            assert refusal in done.stderr, (crs, done.stderr)
    check_outputs(make(scratch / "in.tif", transform=NORTH_UP * Affine.rotation(25)), scratch)
    for stretch in [Affine.scale(1, 2), Affine.scale(1, -1)]:
        check_outputs(make(scratch / "in.tif", transform=NORTH_UP * stretch), scratch, by_id=False)
    print("every projection is kept")


with tempfile.TemporaryDirectory() as folder:
    os.environ["GRIDPATH_STORE"] = Path(folder, "store").as_uri()
    check_encodings(Path(folder))
    check_projections(Path(folder))
    for sample in map(Path, sys.argv[1:]):
        check_cells(sample)
        check_outputs(sample, Path(folder), by_id=False)
        print(f"{sample.name}: read and written back in place")
