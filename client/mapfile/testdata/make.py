"""Writes the rasters here with GDAL and NumPy, so that the tests read what others wrote."""

from typing import Any

import numpy as np
import rasterio
from rasterio.transform import from_origin

# Tiles of 16 overhang both sides. The tests know this formula.
CELLS = np.fromfunction(lambda row, col: 1 + (7 * row + 3 * col) % 100, (18, 20))
TILES = {"tiled": True, "blockxsize": 16, "blockysize": 16}


def write(name: str, dtype: str, **options: Any) -> None:
    cells = CELLS.astype(dtype)
    cells[1, 2] = options.get("nodata", 1)
    place = {"crs": "EPSG:32633", "transform": from_origin(500_000, 4_000_540, 30, 30)}
    with rasterio.open(name, "w", "GTiff", 20, 18, 1, dtype=dtype, **place, **options) as file:
        file.write(cells, 1)
        if "nodata" not in options:
            file.write_mask(np.arange(cells.size).reshape(cells.shape) != 22)
        if "point" in name:
            file.update_tags(AREA_OR_POINT="Point")


write("byte-strips.tif", "uint8", nodata=255, blockysize=5)
write("byte-packbits-point.tif", "uint8", nodata=0, compress="packbits")
write("byte-masked.tif", "uint8", compress="deflate")
write("int16-lzw-big-endian.tif", "int16", nodata=-9, compress="lzw", predictor=2, endianness="big")
write("uint32-zstd-bigtiff.tif", "uint32", nodata=2**32 - 1, compress="zstd", bigtiff="yes")
write("float32-deflate-tiles.tif", "float32", nodata=-3.4e38, compress="deflate", predictor=3, **TILES)
write("float64-lzw-tiles.tif", "float64", nodata=np.nan, compress="lzw", predictor=3, **TILES)

CELLS[1, 2] = np.inf
np.save("float16.npy", CELLS.astype("<f2"))
np.save("float32-big-endian-by-column.npy", np.asfortranarray(CELLS.astype(">f4")))
