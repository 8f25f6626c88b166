package raster

// A Guard holds a reader to less than a grid's limits. The zero value adds nothing to them.
type Guard struct {
	// CheckSize is asked about a map's size before its cells are read, or else as its rows are.
	CheckSize func(width, height int64) error
	// Reserve is asked for memory before it is taken. The amounts are estimates, and add up.
	Reserve func(bytes int64) error
}

// Admit refuses a size that is past any limit, or whose cells there is no memory for.
func Admit(g Guard, width, height, bytesPerCell int64) error {
	if g.CheckSize != nil {
		if err := g.CheckSize(width, height); err != nil {
			return err
		}
	}
	if err := CheckSize(width, height); err != nil {
		return err
	}
	return Reserve(g, width*height*bytesPerCell)
}

// Reserve asks a guard for memory.
func Reserve(g Guard, bytes int64) error {
	if g.Reserve == nil || bytes == 0 {
		return nil
	}
	return g.Reserve(bytes)
}

// BytesPerCell is a raster's number, and the byte that it may become.
const BytesPerCell = 8 + 1
