import sys

import gridpath

with gridpath.Client(sys.argv[1]) as client:
    track = client.put_grid(["..#.", "....", ".#.#", "#..."])
    print(track.solve((0, 0), (3, 3), step_cost=100, turn_cost=500))
    print(track.field((0, 0)))
