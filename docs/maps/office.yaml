image: office.pgm
mode: trinary
resolution: 0.1
origin: [-2.4, -1.2, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
